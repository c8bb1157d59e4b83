import type { Cell, Fleet } from "@battleship/core";
import type { Parser, Reader } from "./reader.ts";
import { Writer } from "./writer.ts";

export interface Hello {
  readonly name: string;
  readonly password: string;
  readonly role: "observer" | "player";
}

export type ClientMessage = ({ readonly tag: "move" } & Cell) | { readonly tag: "message"; readonly text: string };

const CLIENT_TAGS = ["move", "message"] as const;

export function makeHello({ name, password, role }: Hello): Buffer {
  return new Writer()
    .string(name)
    .string(password)
    .byte(Number(role === "player"))
    .bytes();
}

export function helloParser(maxStringBytes?: number): Parser<Hello> {
  return (reader) => ({
    name: reader.string("name", maxStringBytes),
    password: reader.string("password", maxStringBytes),
    role: reader.byte("role", 0, 1) ? "player" : "observer",
  });
}

export function makePlacement(fleet: Fleet): Buffer {
  const writer = new Writer();
  for (const { vertical, row, col } of fleet) writer.byte(Number(vertical)).short(row).short(col);
  return writer.bytes();
}

/** A placement has no tag and no count: only the config says how long it is. */
export function placementParser(ships: number): Parser<Fleet> {
  return (reader) =>
    Array.from({ length: ships }, () => {
      const vertical = reader.byte("orientation", 0, 1) === 1;
      return { row: reader.short("row"), col: reader.short("column"), vertical };
    });
}

export function makeClientMessage(message: ClientMessage): Buffer {
  const writer = new Writer().word(message.tag);
  return (message.tag === "move" ? writer.short(message.row).short(message.col) : writer.string(message.text)).bytes();
}

export function parseClientMessage(reader: Reader): ClientMessage {
  const tag = reader.word("tag", CLIENT_TAGS);
  return tag === "move"
    ? { tag, row: reader.short("row"), col: reader.short("column") }
    : { tag, text: reader.string("text") };
}
