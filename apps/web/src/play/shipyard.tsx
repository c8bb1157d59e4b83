import {
  type Cell,
  CLASSIC,
  CLASSIC_SHIPS,
  checkFleet,
  type Fleet,
  makeBoard,
  type Placement,
  randomFleet,
  shipAt,
} from "@battleship/core";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Picker } from "./picker.tsx";

const EMPTY_BOARD = makeBoard(CLASSIC);

/** Edits a fleet, which stays legal at every step. */
export function Shipyard({ fleet, onChange }: { readonly fleet: Fleet; onChange(fleet: Fleet): void }): VNode {
  const [ship, setShip] = useState(0);
  const [trouble, setTrouble] = useState("");
  const placement = fleet[ship];
  const { name, length } = CLASSIC_SHIPS[ship] ?? CLASSIC_SHIPS[0];

  /** A ship that would stick out slides back onto the board. */
  function put({ row, col, vertical }: Placement): void {
    const last = CLASSIC.rows - length;
    const moved = fleet.with(
      ship,
      vertical ? { row: Math.min(row, last), col, vertical } : { row, col: Math.min(col, last), vertical },
    );
    const refusal = checkFleet(CLASSIC, moved);
    setTrouble(refusal ? `Not moved: ${refusal.message}.` : "");
    if (!refusal) onChange(moved);
  }

  function pick(cell: Cell): void {
    const there = shipAt(CLASSIC, fleet, cell);
    if (there !== undefined && there !== ship) setShip(there);
    else put({ ...cell, vertical: placement?.vertical ?? false });
  }

  const rotate = (): void => placement && put({ ...placement, vertical: !placement.vertical });
  const shuffle = (): void => {
    setTrouble("");
    onChange(randomFleet(CLASSIC, Math.random));
  };

  return (
    <section class="card stack">
      <header class="row">
        <h2>Your fleet</h2>
        <button type="button" class="push" onClick={rotate}>
          Rotate <kbd>R</kbd>
        </button>
        <button type="button" onClick={shuffle}>
          Shuffle <kbd>S</kbd>
        </button>
      </header>
      <Picker
        label="Your fleet"
        board={EMPTY_BOARD}
        fleet={fleet}
        chosenShip={ship}
        canPick={() => true}
        onPick={pick}
        onOtherKey={(key) => (key === "r" ? rotate() : key === "s" && shuffle())}
      />
      <p class={trouble ? "alert" : "quiet"} role="status">
        {trouble || `Pick a cell to move the ${name} there, or pick another ship.`}
      </p>
    </section>
  );
}
