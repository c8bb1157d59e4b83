import { packFleet } from "./placing.ts";
import { accept, type Result, refuse } from "./result.ts";
import { CLASSIC, type Rules } from "./rules.ts";

const MAX_SIDE = 100;
/** The config message of CSE 132 counts ships in one signed byte. */
const MAX_SHIPS = 127;

type Wanted = { readonly [Field in keyof Rules]?: Rules[Field] | undefined };

/** The rules that a room would have, or why no room can have them. What is left out is classic. */
export function roomRules(wanted: Wanted): Result<Rules, "bad-rules"> {
  const { rows = CLASSIC.rows, cols = CLASSIC.cols, ships = CLASSIC.ships } = wanted;
  for (const [field, sizes] of Object.entries({ rows: [rows], cols: [cols], ships })) {
    const bad = sizes.find((size) => !Number.isInteger(size) || size < 1 || size > MAX_SIDE);
    if (bad !== undefined) return refuse("bad-rules", `${field}: ${bad} is not a whole number from 1 to ${MAX_SIDE}`);
  }
  if (ships.length < 1 || ships.length > MAX_SHIPS) {
    return refuse("bad-rules", `ships: there must be from 1 to ${MAX_SHIPS}, not ${ships.length}`);
  }
  // The course's client often fails to place a fleet unless the longest ship comes first.
  const rules = { rows, cols, ships: ships.toSorted((a, b) => b - a) };
  return packFleet(rules) ? accept(rules) : refuse("bad-rules", `no way was found to fit its ships on ${rows}×${cols}`);
}
