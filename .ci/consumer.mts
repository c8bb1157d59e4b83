// A user's program, which .ci/installs type-checks and runs against the installed package.
import {
  CLASSIC,
  followMatch,
  type MatchEvent,
  makeBoard,
  type Outcome,
  STRATEGIES,
  takeSeat,
} from "battleship-gateway";

declare const process: { argv: string[] };

/** True only if the declarations resolved: an unresolved type would accept anything. */
type IsTyped = 0 extends 1 & MatchEvent & Outcome ? false : true;
export const isTyped: IsTyped = true;

const gateway = process.argv[2];
const seat = await takeSeat(gateway, { vs: "random" });
const { result } = await seat.fire(STRATEGIES.density(makeBoard(CLASSIC), Math.random));
await seat.leave();

const types: MatchEvent["type"][] = [];
await followMatch(gateway, (await seat.paired()).match).forEach((event) => {
  types.push(event.type);
});
if (types[1] !== "shot" || types.at(-1) !== "ended") throw new Error(`the feed had ${types}`);
console.log(`The typed client fired a ${result} and followed ${types.length} events.`);
