import { styleText } from "node:util";
import {
  type Board,
  type Cell,
  type Fleet,
  isSameCell,
  type MatchView,
  markOf,
  ofPlayer,
  type Player,
  type Square,
  squaresOf,
} from "@battleship/core";
import { harmless } from "./text.ts";

export interface Panel {
  readonly title: string;
  readonly board: Board;
  readonly fleet?: Fleet | null | undefined;
}

type Style = Extract<Parameters<typeof styleText>[0], string>;

const STYLES: Record<NonNullable<Square["shot"]>, Style> = { miss: "cyan", hit: "redBright", sunk: "red" };
const GAP = 5;
const MARGIN = 3;

function paint(style: Style, text: string): string {
  return process.stdout.isTTY && process.stdout.hasColors() ? styleText(style, text) : text;
}

/** Boards side by side where the terminal is wide enough, and otherwise one above the other. */
export function drawPanels(panels: readonly Panel[]): string[] {
  const columns = process.stdout.columns || 120;
  const cols = panels[0]?.board.rules.cols ?? 0;
  const space = MARGIN + 2 * cols <= columns ? " " : "";
  const width = MARGIN + (1 + space.length) * cols;
  const drawn = panels.map((panel) => drawPanel(panel, space, width));
  if (panels.length * (width + GAP) - GAP > columns) return drawn.flatMap((lines) => [...lines, ""]);
  return (drawn[0] ?? []).map((_, row) =>
    drawn
      .map((lines) => lines[row])
      .join(" ".repeat(GAP))
      .trimEnd(),
  );
}

/** Both boards of a match. A player sees their own on the left, with their fleet. */
export function drawMatch(view: MatchView, me?: { readonly player: Player; readonly fleet: Fleet }): string[] {
  const order: Player[] = me?.player === 2 ? [2, 1] : [1, 2];
  return drawPanels(
    order.map((player) => ({
      title: player === me?.player ? "Your fleet" : ofPlayer(view.players, player).name,
      board: ofPlayer(view.boards, player),
      fleet: player === me?.player ? me.fleet : view.ended && ofPlayer(view.ended.fleets, player),
    })),
  );
}

/** Every line is `width` columns wide, so that another panel can stand beside it. */
function drawPanel({ title, board, fleet }: Panel, space: string, width: number): string[] {
  const last: Cell | undefined = board.shots.at(-1);
  const draw = (square: Square): string => {
    const mark = markOf(board.rules, square).replace("_", ".").replace("O", "o");
    const drawn = paint(square.shot ? STYLES[square.shot] : square.ship === undefined ? "dim" : "bold", mark);
    return last && isSameCell(last, square) ? paint("inverse", drawn) : drawn;
  };
  const line = (label: string, cells: string[]): string =>
    paint("dim", label.padStart(MARGIN)) + space + cells.join(space);
  const labels = Array.from({ length: board.rules.cols }, (_, col) => `${col}`.padStart(2).slice(-2));
  const digits = board.rules.cols > 10 ? [0, 1] : [1];
  return [
    paint("bold", `${" ".repeat(MARGIN)}${space}${harmless(title)}`.slice(0, width).padEnd(width)),
    ...digits.map((digit) =>
      line(
        digit ? "y\\x" : "",
        labels.map((label) => paint("dim", label.charAt(digit))),
      ),
    ),
    ...squaresOf(board, fleet).map((squares, row) => line(`${row}`, squares.map(draw))),
  ];
}
