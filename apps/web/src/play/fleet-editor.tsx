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
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { ClickableGrid } from "./clickable-grid.tsx";

const EMPTY_BOARD = makeBoard(CLASSIC);

/** Edits a fleet, which stays legal at every step. */
export function FleetEditor({ fleet, onChange }: { readonly fleet: Fleet; onChange(fleet: Fleet): void }): VNode {
  const [ship, setShip] = useState(0);
  const [trouble, setTrouble] = useState("");
  /** Where the ship that is being dragged was taken hold of, counted from its first cell. */
  const grip = useRef<Cell | undefined>(undefined);
  const placement = fleet[ship];
  const { name, length } = CLASSIC_SHIPS[ship] ?? CLASSIC_SHIPS[0];

  /** A ship that would stick out slides back onto the board. */
  function put({ row, col, vertical }: Placement): void {
    const within = (start: number, span: number): number => Math.max(0, Math.min(start, CLASSIC.rows - span));
    const moved = fleet.with(ship, {
      row: within(row, vertical ? length : 1),
      col: within(col, vertical ? 1 : length),
      vertical,
    });
    const refusal = checkFleet(CLASSIC, moved);
    setTrouble(refusal ? `Not moved: ${refusal.message}.` : "");
    if (!refusal) onChange(moved);
  }

  function choose(chosen: number): void {
    setShip(chosen);
    setTrouble("");
  }

  function pick(cell: Cell): void {
    const there = shipAt(CLASSIC, fleet, cell);
    if (there === undefined) put({ ...cell, vertical: placement?.vertical ?? false });
    else choose(there);
  }

  function slide({ row, col }: Cell): void {
    if (placement) put({ ...placement, row: placement.row + row, col: placement.col + col });
  }

  function drag(cell: Cell, isStart: boolean): void {
    if (isStart) {
      const there = shipAt(CLASSIC, fleet, cell);
      const start = there === undefined ? undefined : fleet[there];
      grip.current = start && { row: cell.row - start.row, col: cell.col - start.col };
      if (there !== undefined) choose(there);
    } else if (grip.current && placement) {
      put({ ...placement, row: cell.row - grip.current.row, col: cell.col - grip.current.col });
    }
  }

  const rotate = (): void => placement && put({ ...placement, vertical: !placement.vertical });
  const shuffle = (): void => {
    setTrouble("");
    onChange(randomFleet(CLASSIC, Math.random));
  };

  useLayoutEffect(() => {
    function onKey({ key, target, ctrlKey, metaKey, altKey }: KeyboardEvent): void {
      const isTyping = target instanceof HTMLInputElement && target.type !== "radio";
      if (isTyping || ctrlKey || metaKey || altKey) return;
      if (key.toLowerCase() === "r") rotate();
      if (key.toLowerCase() === "s") shuffle();
    }
    const letGo = (): void => {
      grip.current = undefined;
    };
    const listening = new AbortController();
    addEventListener("keydown", onKey, { signal: listening.signal });
    addEventListener("pointerup", letGo, { signal: listening.signal });
    return () => listening.abort();
  });

  return (
    <section class="card stack fleet-editor">
      <header class="row">
        <h2>Your fleet</h2>
        <button type="button" class="push" onClick={rotate}>
          Rotate <kbd>R</kbd>
        </button>
        <button type="button" onClick={shuffle}>
          Shuffle <kbd>S</kbd>
        </button>
      </header>
      <ClickableGrid
        label="Your fleet"
        board={EMPTY_BOARD}
        fleet={fleet}
        chosenShip={ship}
        canPick={() => true}
        onPick={pick}
        onSlide={slide}
        onDrag={drag}
      />
      <p class={trouble ? "alert" : "quiet"} role="status">
        {trouble || `Drag a ship, or pick a cell to move the ${name} there.`}
      </p>
    </section>
  );
}
