import type { Cell, ChatLine, Player, Rules, ShotEvent } from "@battleship/core";
import type { Reader } from "./reader.ts";
import { Writer } from "./writer.ts";

export interface Welcome {
  readonly tag: "welcome";
  readonly server: string;
  /** 0 for an observer. */
  readonly role: 0 | Player;
}

export interface Fires extends Cell {
  readonly tag: "PlayerFires";
  readonly player: Player;
  readonly hit: boolean;
  readonly sunk: boolean;
  readonly win: boolean;
}

/** What can follow the welcome. */
export type ServerMessage =
  | { readonly tag: "config"; readonly rules: Rules }
  | { readonly tag: "ok" }
  | { readonly tag: "bye" }
  | { readonly tag: "PlayerTurn"; readonly player: Player }
  | Fires
  | ({ readonly tag: "broadcast" } & ChatLine);

const SERVER_TAGS = ["PlayerTurn", "PlayerFires", "broadcast", "config", "ok", "bye"] as const;
const HIT = ["miss", "hit"] as const;
const SUNK = ["notsunk", "sunk"] as const;
const WIN = ["nowin", "win"] as const;

/** A wasted shot is told as a miss: the protocol has no other word for it. */
export function firesOf(shot: Pick<ShotEvent, "player" | "row" | "col" | "result">, win: boolean): Fires {
  const { player, row, col, result } = shot;
  const sunk = result === "sunk";
  return { tag: "PlayerFires", player, row, col, hit: sunk || result === "hit", sunk, win };
}

/** Any number of messages in one buffer, for one write. */
export function makeServerMessages(messages: readonly (Welcome | ServerMessage)[]): Buffer {
  const writer = new Writer();
  for (const message of messages) write(writer, message);
  return writer.bytes();
}

function write(writer: Writer, message: Welcome | ServerMessage): void {
  if (message.tag === "welcome") {
    writer.string(message.server).byte(message.role);
    return;
  }
  writer.word(message.tag);
  switch (message.tag) {
    case "config":
      writer.short(message.rules.rows).short(message.rules.cols).byte(message.rules.ships.length);
      for (const length of message.rules.ships) writer.byte(length);
      break;
    case "PlayerTurn":
      writer.byte(message.player);
      break;
    case "PlayerFires":
      writer.byte(message.player).short(message.row).short(message.col);
      writer
        .word(HIT[message.hit ? 1 : 0])
        .word(SUNK[message.sunk ? 1 : 0])
        .word(WIN[message.win ? 1 : 0]);
      break;
    case "broadcast":
      writer.string(message.from).string(message.text);
      break;
  }
}

export function parseWelcome(reader: Reader): Welcome | { readonly tag: "bye" } {
  const server = reader.string("server name");
  if (server === "bye") return { tag: "bye" };
  return { tag: "welcome", server, role: reader.byte("role", 0, 2) as Welcome["role"] };
}

export function parseServerMessage(reader: Reader): ServerMessage {
  const tag = reader.word("tag", SERVER_TAGS);
  switch (tag) {
    case "config": {
      const [rows, cols] = [reader.short("rows", 1), reader.short("columns", 1)];
      const ships = Array.from({ length: reader.byte("ship count", 1) }, () => reader.byte("ship length", 1));
      return { tag, rules: { rows, cols, ships } };
    }
    case "PlayerTurn":
      return { tag, player: parsePlayer(reader) };
    case "PlayerFires":
      return {
        tag,
        player: parsePlayer(reader),
        row: reader.short("row"),
        col: reader.short("column"),
        hit: reader.word("hit", HIT) === "hit",
        sunk: reader.word("sunk", SUNK) === "sunk",
        win: reader.word("win", WIN) === "win",
      };
    case "broadcast":
      return { tag, from: reader.string("sender"), text: reader.string("text") };
    default:
      return { tag };
  }
}

function parsePlayer(reader: Reader): Player {
  return reader.byte("player", 1, 2) as Player;
}
