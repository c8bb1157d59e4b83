import type { Outcome } from "./board.ts";
import { type Ending, type EndReason, ofPlayer, opponentOf, type Pair, type Player } from "./events.ts";
import { type Rules, shipName } from "./rules.ts";

/** The name under which the gateway itself speaks. No player may have it. */
export const GATEWAY_NAME = "Battleship gateway";

const LOSER_DID: Record<EndReason, string> = {
  sunk: "has no ship left",
  resigned: "resigned",
  timeout: "ran out of time",
  disconnected: "disconnected",
  foul: "committed a foul",
  adjudicated: "lost by the operator's decision",
  aborted: "could not go on",
};

const INVISIBLE = /^[\p{White_Space}\p{Default_Ignorable_Code_Point}\u2800]*$/u;

/** A name as it is shown. One that would leave a hole in a sentence gets a stand-in. */
export function shownName(name: string): string {
  return INVISIBLE.test(name) ? "(no name)" : name;
}

/** Who won and why, as whole sentences. */
export function describeEnding(players: Pair<{ readonly name: string }>, { winner, reason, detail }: Ending): string {
  const nameOf = (player: Player): string => shownName(ofPlayer(players, player).name);
  const verdict = winner
    ? `${nameOf(winner)} wins: ${nameOf(opponentOf(winner))} ${LOSER_DID[reason]}.`
    : "Nobody wins: the match was aborted.";
  return detail ? `${verdict} ${detail}` : verdict;
}

/** "miss", "hit", "sunk the Destroyer" and so on. */
export function describeOutcome(rules: Rules, outcome: Outcome | { readonly result: "wasted" }): string {
  if (outcome.result === "wasted") return "wasted (repeated or off the board)";
  if (outcome.result !== "sunk") return outcome.result;
  return outcome.ship === undefined ? "sunk a ship" : `sunk the ${shipName(rules, outcome.ship)}`;
}
