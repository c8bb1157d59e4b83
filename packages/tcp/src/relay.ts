import {
  type ChatLine,
  describeEnding,
  type EndedEvent,
  GATEWAY_NAME,
  type MatchEvent,
  type MatchView,
  opponentOf,
  type Player,
} from "@battleship/core";
import type { Batch } from "@battleship/hub";
import { firesOf, makeServerMessages, type ServerMessage } from "./wire/index.ts";

/** How one connection numbers the players. It is swapped for a client that was told the other number. */
export type Numbering = (player: Player) => Player;
export const AS_PLAYED: Numbering = (player) => player;
export const SWAPPED: Numbering = opponentOf;

export function notice(text: string): ServerMessage {
  return { tag: "broadcast", from: GATEWAY_NAME, text };
}

/** Tells a batch of events in CSE 132's words. A shot and the end that it brings are always in one batch. */
function tell(batch: Batch, number: Numbering, players: MatchView["players"]): ServerMessage[] {
  const messages: ServerMessage[] = [];
  batch.forEach((event, index) => {
    const next = batch[index + 1];
    if (event.type === "shot") {
      const fires = firesOf(event, next?.type === "ended" && next.reason === "sunk");
      messages.push(number === AS_PLAYED ? fires : { ...fires, player: number(event.player) });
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

let last: { readonly news: Batch | readonly ChatLine[]; readonly bytes: Buffer } | undefined;

/** All who receive some news are called one after another, so remembering the last encodes each once. */
function encodeOnce(news: Batch | readonly ChatLine[], messages: () => ServerMessage[]): Buffer {
  if (last?.news !== news) last = { news, bytes: makeServerMessages(messages()) };
  return last.bytes;
}

export function encodeBatch(batch: Batch, players: MatchView["players"], number: Numbering): Buffer {
  const messages = (): ServerMessage[] => tell(batch, number, players);
  return number === AS_PLAYED ? encodeOnce(batch, messages) : makeServerMessages(messages());
}

export function encodeLines(lines: readonly ChatLine[]): Buffer {
  return encodeOnce(lines, () => lines.map((line) => ({ tag: "broadcast", ...line })));
}

export interface Recap {
  readonly pages: AsyncIterable<Buffer>;
  /** Set once the pages have told of the match's end. */
  ending?: EndedEvent;
}

/** For a player who comes back: every result so far and only the current turn, since a client answers each. */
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
