import { GATEWAY_NAME, type Refusal, refuse } from "@battleship/core";
import { nameKey } from "@battleship/tournament";
import type { Limits } from "./limits.ts";

/** A name's letters and digits alone. Names that differ only in case, width, accents or spacing give the same list. */
function lettersOf(name: string): string[] {
  const plain = name.normalize("NFKD").toLowerCase();
  return [...plain.replaceAll(/[^\p{L}\p{N}]|\p{Default_Ignorable_Code_Point}/gu, "")];
}

const RESERVED = lettersOf(GATEWAY_NAME);

/** A Cyrillic or Greek letter may look just like a Latin one, so it counts as a match once three other letters match. */
function passesForGateway(name: string): boolean {
  const letters = lettersOf(name);
  const isSame = (letter: string, index: number): boolean => letter === RESERVED[index];
  const mayBeSame = (letter: string, index: number): boolean => isSame(letter, index) || letter > "z";
  return letters.length === RESERVED.length && letters.every(mayBeSame) && letters.filter(isSame).length > 2;
}

export function checkLength(what: string, text: string, { nameBytes }: Limits): Refusal<"name-too-long"> | undefined {
  if (Buffer.byteLength(text) <= nameBytes) return undefined;
  return refuse("name-too-long", `the ${what} is longer than ${nameBytes} bytes`);
}

export function checkName(name: string, limits: Limits): Refusal<"name-too-long" | "name-reserved"> | undefined {
  const tooLong = checkLength("name", name, limits);
  if (tooLong || !passesForGateway(name)) return tooLong;
  return refuse("name-reserved", `the name "${GATEWAY_NAME}" is kept for the gateway's own notices; choose another`);
}

/** No room that a user names starts with this, so nobody enters a tournament's room without a code. */
const TOURNAMENT_MARK = "\0";

export function tournamentRoom(id: string): string {
  return TOURNAMENT_MARK + id;
}

/** The gateway that holds this room creates every tournament of this name, so that two cannot do so at once. */
export function roomThatCreates(tournamentName: string): string {
  return TOURNAMENT_MARK + nameKey(tournamentName);
}

export function checkRoomName(room: string, limits: Limits): Refusal<"name-too-long" | "name-reserved"> | undefined {
  if (room.startsWith(TOURNAMENT_MARK)) return refuse("name-reserved", "a room's name cannot start with NUL");
  return checkLength("room name", room, limits);
}

export function checkStrategy(
  what: string,
  name: string,
  strategies: readonly string[],
): Refusal<"unknown-strategy"> | undefined {
  return strategies.includes(name)
    ? undefined
    : refuse("unknown-strategy", `${what} must be one of ${strategies.join(", ")}`);
}
