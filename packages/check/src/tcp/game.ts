import {
  allCells,
  type Board,
  type Cell,
  checkTarget,
  type Fleet,
  landShot,
  makeBoard,
  opponentOf,
  type Player,
  type Rules,
  randomFleet,
  seededRandom,
  shipAt,
  shipCells,
} from "@battleship/core";
import { type Fires, firesOf, makeClientMessage, makeServerMessages, parseClientMessage } from "@battleship/tcp/wire";
import { Breach, type Evidence } from "../findings.ts";
import { SWAPPED } from "./causes.ts";
import type { ServerCase, ServerFindings } from "./server-cases.ts";
import type { Visitor } from "./visitor.ts";

interface Side {
  readonly visitor: Visitor;
  readonly fleet: Fleet;
  readonly board: Board;
}

/** Ships that touch are legal, but a fault about them should not hide everything else. */
export function spreadFleet(rules: Rules, seed: number): Fleet {
  const random = seededRandom(seed);
  const touches = (fleet: Fleet): boolean =>
    [...fleet.keys()].some((ship) =>
      shipCells(rules, fleet, ship).some(({ row, col }) =>
        [
          { row: row + 1, col },
          { row, col: col + 1 },
        ].some((next) => (shipAt(rules, fleet, next) ?? ship) !== ship),
      ),
    );
  let fleet = randomFleet(rules, random);
  for (let tries = 0; tries < 30 && touches(fleet); tries++) fleet = randomFleet(rules, random);
  return fleet;
}

/** The checker as both players of one match, with its own referee beside the server's. */
export class Game {
  turn: Player = 1;
  isOver = false;
  readonly sides: Record<Player, Side>;
  readonly #findings: ServerFindings;

  private constructor(findings: ServerFindings, sides: Record<Player, Side>) {
    this.#findings = findings;
    this.sides = sides;
  }

  /** Both handshakes run at once: one server takes the players in turn, and another waits for both. */
  static async begin(findings: ServerFindings, visitors: readonly Visitor[], as?: ServerCase): Promise<Game> {
    const step = <Value>(name: ServerCase, work: () => Promise<Value>): Promise<Value> =>
      as ? work() : findings.during(name, work);
    const sides: Partial<Record<number, Side>> = {};
    const roles: number[] = [];
    await Promise.all(
      visitors.map(async (visitor, index) => {
        const role = await step("handshake", () => visitor.welcome());
        await step("roles", async () => {
          const isWrong = role === 0 || roles.includes(role);
          roles.push(role);
          if (isWrong)
            throw new Breach(
              await visitor.line.against(`the players were told ${roles.join(" and ")}`, "1 for one, 2 for the other"),
            );
        });
        const rules = await step("config", async () => {
          const dealt = await visitor.config();
          const other = sides[3 - role]?.board.rules;
          if (!other || JSON.stringify(other) === JSON.stringify(dealt)) return dealt;
          throw new Breach(
            await visitor.line.against(
              "the players got different configs",
              makeServerMessages([{ tag: "config", rules: other }]),
            ),
          );
        });
        const fleet = spreadFleet(rules, index + 1);
        sides[role] = { visitor, fleet, board: makeBoard(rules) };
        visitor.place(fleet);
        await step("placement", () =>
          visitor.expect("ok", `${SWAPPED}; or the last row or column is taken for outside`),
        );
      }),
    );
    const game = new Game(findings, sides as Record<Player, Side>);
    await step("turns", () => game.awaitTurn(1));
    return game;
  }

  get visitors(): Visitor[] {
    return [this.sides[1].visitor, this.sides[2].visitor];
  }

  /** The side that is about to be fired on. */
  get target(): Side {
    return this.sides[opponentOf(this.turn)];
  }

  /** An open cell of that kind if there is one. Water is off the diagonal, where a swap would not show. */
  aim(at: "water" | "ship"): Cell {
    const { board, fleet } = this.target;
    const { rules } = board;
    const ships = [...fleet.keys()].flatMap((ship) => shipCells(rules, fleet, ship));
    const corner = allCells({ rows: Math.min(rules.rows, 20), cols: Math.min(rules.cols, 20) });
    const water =
      at === "water" ? corner.filter((cell) => cell.row !== cell.col && shipAt(rules, fleet, cell) === undefined) : [];
    return [...water, ...ships].find((cell) => !checkTarget(board, cell)) ?? { row: 0, col: 0 };
  }

  /** Plays one move. Under `as`, whatever stops the match is that case's fault. */
  async move(cell: Cell, as?: ServerCase): Promise<Fires> {
    const step = (name: ServerCase, work: () => Promise<void>): Promise<void> =>
      as ? work() : this.#findings.during(name, work);
    const { board, fleet } = this.target;
    const { line } = this.sides[this.turn].visitor;
    const bytes = makeClientMessage({ tag: "move", row: cell.row, col: cell.col });
    if (as === "split-writes") await line.trickle(parseClientMessage, bytes);
    else line.send(parseClientMessage, bytes);

    const shot = checkTarget(board, cell) ? ({ ...cell, result: "wasted" } as const) : landShot(board, fleet, cell);
    const expected = firesOf({ ...shot, player: this.turn }, board.hitsLeft === 0);
    this.isOver = expected.win;
    await step("result", async () => {
      for (const player of [this.turn, opponentOf(this.turn)])
        await this.#compare(this.sides[player].visitor, expected, shot.result === "wasted", as);
    });
    if (!this.isOver) await step("turns", () => this.awaitTurn(opponentOf(this.turn)));
    return expected;
  }

  async awaitTurn(usual: Player): Promise<void> {
    const [first, second] = [this.sides[1].visitor, this.sides[2].visitor];
    const told = await first.expect("PlayerTurn");
    if ((await second.expect("PlayerTurn")).player !== told.player) {
      throw new Breach(await second.line.against("the players were told different turns", makeServerMessages([told])));
    }
    this.turn = told.player;
    this.#findings.judge(
      "turn-order",
      told.player !== usual && {
        problem: `player ${told.player} got a turn that the gateway gives to player ${usual}`,
      },
    );
  }

  async #compare(visitor: Visitor, expected: Fires, isRepeat: boolean, as: ServerCase | undefined): Promise<void> {
    const got = await visitor.expect("PlayerFires");
    const bytes = makeServerMessages([expected]);
    const against = (problem: string, cause?: string): Promise<Evidence> => visitor.line.against(problem, bytes, cause);
    if (got.player !== expected.player || got.row !== expected.row || got.col !== expected.col) {
      const isSwapped = got.row === expected.col && got.col === expected.row && got.row !== got.col;
      throw new Breach(
        await against("the player or the cell is not that of the move", isSwapped ? SWAPPED : undefined),
      );
    }
    if (got.win && !expected.win) this.isOver = true;
    if (as || isRepeat) {
      // Only a fault that the plain moves did not have is this case's.
      const isNew = got.hit !== expected.hit && !this.#findings.hasFailed(expected.hit ? "hit" : "miss");
      if (isNew && as) this.#findings.judge(as, await against(`it was told as ${got.hit ? "a hit" : "a miss"}`));
      return;
    }
    const findings = this.#findings;
    const hitCase = expected.hit ? "hit" : "miss";
    const judge = async (
      name: ServerCase,
      isWrong: boolean,
      isShown: boolean,
      problem: string,
      cause?: string,
    ): Promise<void> => {
      if (isWrong && !findings.hasFailed(name)) findings.judge(name, await against(problem, cause));
      else if (isShown) findings.judge(name);
    };
    await judge(
      hitCase,
      got.hit !== expected.hit,
      true,
      `a ${hitCase} was told as the opposite`,
      `the placement is read wrongly, as when ${SWAPPED}`,
    );
    // A server that has lost track of hits cannot get sinks right, and one failure says that.
    if (findings.hasFailed("hit") || findings.hasFailed("miss")) return;
    await judge(
      "sunk",
      got.sunk !== expected.sunk,
      expected.sunk,
      expected.sunk ? "the ship's last cell was hit" : "nothing was sunk by this shot",
    );
    await judge(
      "win",
      got.win !== expected.win,
      expected.win,
      expected.win ? "the fleet's last cell was hit" : "the fleet is still afloat",
    );
  }
}
