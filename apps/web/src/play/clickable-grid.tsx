import { type Cell, isOnBoard, isSameCell } from "@battleship/core";
import { Grid, type GridProps } from "@battleship/ui";
import type { VNode } from "preact";
import { useRef, useState } from "preact/hooks";

const STEPS: Record<string, Cell> = {
  ArrowUp: { row: -1, col: 0 },
  ArrowDown: { row: 1, col: 0 },
  ArrowLeft: { row: 0, col: -1 },
  ArrowRight: { row: 0, col: 1 },
};

interface ClickableGridProps extends GridProps {
  canPick(cell: Cell): boolean;
  onPick(cell: Cell): void;
  /** Shift with an arrow key. */
  onSlide?(step: Cell): void;
  /** A pointer has gone down on a cell, or has been dragged onto one. */
  onDrag?(cell: Cell, isStart: boolean): void;
}

/** A board whose cells are buttons: one tab stop, the arrow keys to move and Enter to pick. */
export function ClickableGrid({ canPick, onPick, onSlide, onDrag, ...grid }: ClickableGridProps): VNode {
  const [focus, setFocus] = useState<Cell>({ row: 0, col: 0 });
  const frame = useRef<HTMLDivElement>(null);

  function onKey(event: KeyboardEvent, from: Cell): void {
    const step = STEPS[event.key];
    if (!step || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    if (event.shiftKey) onSlide?.(step);
    const to = { row: from.row + step.row, col: from.col + step.col };
    const { rules } = grid.board;
    if (isOnBoard(rules, to)) frame.current?.querySelectorAll("button")[to.row * rules.cols + to.col]?.focus();
  }

  return (
    <div ref={frame}>
      <Grid
        {...grid}
        wrap={({ row, col }, words, drawn) => (
          <button
            type="button"
            class="cell"
            aria-label={words}
            aria-disabled={!canPick({ row, col })}
            tabIndex={isSameCell(focus, { row, col }) ? 0 : -1}
            onFocus={() => setFocus({ row, col })}
            onKeyDown={(event) => onKey(event, { row, col })}
            onPointerDown={(event) => {
              if (!onDrag) return;
              // On a touch screen, all events of a drag would otherwise go to the cell that was touched first.
              event.currentTarget.releasePointerCapture(event.pointerId);
              onDrag({ row, col }, true);
            }}
            onPointerEnter={(event) => event.buttons === 1 && onDrag?.({ row, col }, false)}
            onClick={() => canPick({ row, col }) && onPick({ row, col })}
          >
            {drawn}
          </button>
        )}
      />
    </div>
  );
}
