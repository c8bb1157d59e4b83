// Puts a match's events and chat into CSE 132's messages.
import {
  type ChatLine,
  describeEnding,
  type EndedEvent,
  GATEWAY_NAME,
  type LandedEvent,
  type MatchEvent,
  type MatchView,
  opponentOf,
  type Player,
} from "@battleship/core";
import type { Batch } from "@battleship/hub";
import { firesOf, makeServerMessages, type ServerMessage } from "./wire/index.ts";

/**
 * How one connection numbers the players. CSE 132 gives a client its number before it has an opponent, so a client
 * may have been told 1 and then become player 2. For that client the numbers are swapped.
 */
export type Numbering = (player: Player) => Player;
export const AS_PLAYED: Numbering = (player) => player;
export const SWAPPED: Numbering = opponentOf;

export function notice(text: string): ServerMessage {
  return { tag: "broadcast", from: GATEWAY_NAME, text };
}

/** A winning shot and the ending that follows it are always in one batch, so the next event shows whether a shot won. */
function tell(batch: Batch, number: Numbering, players: MatchView["players"]): ServerMessage[] {
  const messages: ServerMessage[] = [];
  batch.forEach((event, index) => {
    const next = batch[index + 1];
    if (event.type === "shot") {
      const fires = firesOf(event, next?.type === "ended" && next.reason === "sunk");
      messages.push({ ...fires, player: number(event.player) });
    } else if (event.type === "chat") {
      messages.push({ tag: "broadcast", from: event.from, text: event.text });
    } else if (event.type === "ended" && event.reason !== "sunk") {
      messages.push(notice(describeEnding(players, event)));
    }
    const turn = turnAfter(event);
    if (turn && next?.type !== "ended") messages.push({ tag: "PlayerTurn", player: number(turn) });
  });
  return messages;
}

function turnAfter(event: MatchEvent): Player | undefined {
  if (event.type === "started") return 1;
  return event.type === "shot" ? opponentOf(event.player) : undefined;
}

export function encodeBatch(batch: Batch, players: MatchView["players"], number: Numbering): Buffer {
  return makeServerMessages(tell(batch, number, players));
}

const RESULT_CODES = { miss: 0, hit: 1, sunk: 2 };
/** At most six for each cell of the largest board. */
const ENCODED_SHOTS = new Map<number, string>();

/**
 * Nearly every batch is one shot that does not end the match, and the same few hundred such shots come up in all
 * matches. So each is encoded once. It is kept as Latin-1 text, which Node joins and writes without making a buffer.
 */
export function encodeLoneShot(shot: LandedEvent, players: MatchView["players"], number: Numbering): string {
  const key = (shot.row << 16) | (shot.col << 4) | (RESULT_CODES[shot.result] << 2) | number(shot.player);
  let text = ENCODED_SHOTS.get(key);
  if (text === undefined) {
    text = encodeBatch([shot], players, number).toString("latin1");
    ENCODED_SHOTS.set(key, text);
  }
  return text;
}

let lastChat: { readonly lines: readonly ChatLine[]; readonly bytes: Buffer } | undefined;

/** All who wait in a room are given the same lines one after another, so remembering the last encodes them once. */
export function encodeLines(lines: readonly ChatLine[]): Buffer {
  if (lastChat?.lines !== lines) {
    lastChat = { lines, bytes: makeServerMessages(lines.map((line) => ({ tag: "broadcast", ...line }))) };
  }
  return lastChat.bytes;
}

export interface Recap {
  readonly pages: AsyncIterable<Buffer>;
  /** Set once the pages have told of the match's end. */
  ending?: EndedEvent;
}

/** For a player who comes back: every result so far, but only the last `PlayerTurn`, since a client fires at each one. */
export function encodeRecap(history: AsyncIterable<Batch>, players: MatchView["players"], number: Numbering): Recap {
  async function* pages(): AsyncIterable<Buffer> {
    let turn: Player | undefined;
    for await (const page of history) {
      const play = page.filter((event) => event.type !== "chat");
      for (const event of play) {
        turn = turnAfter(event);
        if (event.type === "ended") recap.ending = event;
      }
      yield makeServerMessages(tell(play, number, players).filter(({ tag }) => tag !== "PlayerTurn"));
    }
    if (turn) yield makeServerMessages([{ tag: "PlayerTurn", player: number(turn) }]);
  }
  const recap: Recap = { pages: pages() };
  return recap;
}
