import { type Board, CLASSIC_SHIPS, isClassic, shipsAfloat } from "@battleship/core";
import type { VNode } from "preact";

/** Which ships are still afloat on a board, as far as its shots tell. */
export function FleetTally({ board }: { readonly board: Board }): VNode {
  const { rules, shots, hitsLeft } = board;
  const afloat = hitsLeft > 0 ? shipsAfloat(board) : [];
  const sunk = hitsLeft > 0 ? shots.filter(({ result }) => result === "sunk").length : rules.ships.length;
  return (
    <p class="tally">
      {isClassic(rules) &&
        CLASSIC_SHIPS.map(({ name, length }, ship) =>
          afloat.includes(ship) ? (
            <span key={name}>
              {name} {length}
            </span>
          ) : (
            <s key={name}>
              {name} {length}
            </s>
          ),
        )}
      <b>
        {rules.ships.length - sunk} of {rules.ships.length} afloat
      </b>
    </p>
  );
}
