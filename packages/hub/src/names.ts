import { GATEWAY_NAME, type Refusal, refuse } from "@battleship/core";
import type { Limits } from "./limits.ts";

/** Case, width, spacing and invisible characters aside, which do not make a name look like another. */
function skeletonOf(name: string): string {
  return name
    .normalize("NFKC")
    .toLowerCase()
    .replaceAll(/[\s\p{Cc}\p{Default_Ignorable_Code_Point}]/gu, "");
}

const RESERVED = skeletonOf(GATEWAY_NAME);

export function checkLength(what: string, text: string, { nameBytes }: Limits): Refusal<"name-too-long"> | undefined {
  if (Buffer.byteLength(text) <= nameBytes) return undefined;
  return refuse("name-too-long", `the ${what} is longer than ${nameBytes} bytes`);
}

export function checkName(name: string, limits: Limits): Refusal<"name-too-long" | "name-reserved"> | undefined {
  const tooLong = checkLength("name", name, limits);
  if (tooLong || skeletonOf(name) !== RESERVED) return tooLong;
  return refuse("name-reserved", `the name "${GATEWAY_NAME}" is kept for the gateway's own notices; choose another`);
}
