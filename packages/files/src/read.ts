import { existsSync, readFileSync } from "node:fs";
import { accept, messageOf, type Result, refuse } from "@battleship/core";
import { getBOMEncoding, TextDecoder } from "@exodus/bytes/encoding-lite.js";
import JSON5 from "json5";

type Trouble = "unreadable" | "not-utf8";

/**
 * Reads UTF-8, or UTF-16 with a byte-order mark. It never guesses an encoding, since a wrong guess would garble
 * names.
 */
export function readText(path: string): Result<string, Trouble> {
  let bytes: Buffer;
  try {
    bytes = readFileSync(path);
  } catch (error) {
    return refuse("unreadable", existsSync(path) ? messageOf(error) : "there is no such file");
  }
  try {
    return accept(new TextDecoder(getBOMEncoding(bytes) ?? "utf-8", { fatal: true }).decode(bytes));
  } catch {
    return refuse("not-utf8", "it is not UTF-8; save it again with that encoding");
  }
}

/** Reads JSON as people type it: with comments, and with commas after the last item. */
export function readJson(path: string): Result<unknown, Trouble> {
  const text = readText(path);
  if (text.ok && text.value.trim() === "") return refuse("unreadable", "it is empty");
  try {
    return text.ok ? accept(JSON5.parse(text.value)) : text;
  } catch (error) {
    return refuse("unreadable", messageOf(error).replace("JSON5: ", ""));
  }
}
