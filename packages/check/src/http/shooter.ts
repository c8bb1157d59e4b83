import {
  allCells,
  type Board,
  type Cell,
  CLASSIC,
  checkTarget,
  isSameCell,
  landShot,
  makeBoard,
  type Outcome,
  type Shot,
  shipAt,
  shipCells,
} from "@battleship/core";
import { isAnswer, type Layout, readUsually, transposed } from "@battleship/programs";
import { type Form, IN_BODY, spell } from "./forms.ts";
import type { Exchange, TestedServer } from "./tested-server.ts";

/** A legal shot, with the server's reply and the true result. */
export interface Fired extends Exchange {
  /** As it was sent: the column is x. */
  readonly cell: Cell;
  readonly before: Pick<Board, "hitsLeft">;
  readonly truth: Shot;
  /** The result that the reply states, if it is in one of the usual wordings. */
  readonly said: Outcome | undefined;
}

/** Whether the shot hit, and the server neither refused it nor called it a miss. */
export function isTakenHit({ text, truth, said }: Fired): boolean {
  return truth.result !== "miss" && isAnswer(text, truth) && said?.result !== "miss";
}

/** Fires at a server whose fleet it knows, and keeps its own board to compare with. */
export class Shooter {
  readonly target: TestedServer;
  board: Board = makeBoard(CLASSIC);
  form: Form = IN_BODY;
  isXTheRow = false;
  /**
   * The cells sent so far. A shot that seemed to be refused may have landed, so `water` never picks one of them again.
   */
  #sent: Cell[] = [];

  constructor(target: TestedServer) {
    this.target = target;
  }

  async restart(layout?: Layout): Promise<void> {
    await this.target.restart(layout);
    this.forget();
    if (this.target.stage) this.#sent = [];
  }

  /** Clears our own board, as if no shot so far had landed. */
  forget(): void {
    this.board = makeBoard(CLASSIC);
  }

  isShip(cell: Cell): boolean {
    return shipAt(CLASSIC, this.target.fleet, cell) !== undefined;
  }

  /**
   * An unused cell that is water whichever way x runs. It avoids the numbers 0 and 1 if it can, since a server that
   * echoes the cell in its reply would seem to be giving a result.
   */
  water(): Cell {
    const isOpen = (cell: Cell): boolean => !this.isShip(cell) && !this.#sent.some((sent) => isSameCell(sent, cell));
    const cells = allCells(CLASSIC).filter((cell) => isOpen(cell) && isOpen(transposed(cell)));
    return cells.find(({ row, col }) => row > 1 && col > row) ?? cells[0] ?? { row: 0, col: 0 };
  }

  /** Each ship's cells that have not been hit. */
  shipsLeft(): Cell[][] {
    const { fleet } = this.target;
    return fleet.map((_, ship) => shipCells(CLASSIC, fleet, ship).filter((cell) => !checkTarget(this.board, cell)));
  }

  /** Up to this many open cells of ships. The very last is kept back, since a server may stop when it is hit. */
  spareHits(count: number): Cell[] {
    return this.shipsLeft().flat().slice(0, -1).slice(0, count);
  }

  /** Sends a shot without marking it on our own board. */
  send(at: Cell, form = this.form): Promise<Exchange> {
    const cell = this.#asSent(at);
    this.#sent.push(cell);
    return this.target.send(spell(form, `${cell.col}`, `${cell.row}`));
  }

  async fire(at: Cell, form = this.form): Promise<Fired> {
    const exchange = await this.send(at, form);
    const heard = { ...exchange, cell: this.#asSent(at), before: { hitsLeft: this.board.hitsLeft } };
    return { ...heard, truth: landShot(this.board, this.target.fleet, at), said: readUsually(heard) };
  }

  #asSent(cell: Cell): Cell {
    return this.isXTheRow ? transposed(cell) : cell;
  }
}
