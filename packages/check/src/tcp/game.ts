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
import type { Tagged, Visitor } from "./visitor.ts";

interface Side {
  readonly visitor: Visitor;
  readonly fleet: Fleet;
  readonly board: Board;
}

type Announcement = "PlayerTurn" | "PlayerFires";
/** An announcement that a server is known not to send to the player on turn, or to the other. */
export type Omission = `${Announcement} to the ${"mover" | "other"}`;

/** What all the matches of one check share. */
export interface Inquiry {
  readonly findings: ServerFindings;
  /** They are not waited for again, so that the other cases can still be judged. */
  readonly omissions: Set<Omission>;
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
  readonly #omissions: Set<Omission>;

  private constructor({ findings, omissions }: Inquiry, sides: Record<Player, Side>) {
    this.#findings = findings;
    this.#omissions = omissions;
    this.sides = sides;
  }

  /** Both handshakes run at once: one server takes the players in turn, and another waits for both. */
  static async begin(inquiry: Inquiry, visitors: readonly Visitor[], as?: ServerCase): Promise<Game> {
    const { findings } = inquiry;
    const step = <Value>(name: ServerCase, work: () => Promise<Value>): Promise<Value> =>
      as ? work() : findings.during(name, work);
    const seated: Side[] = [];
    const roles: number[] = [];
    let firstRules: Rules | undefined;
    await Promise.all(
      visitors.map(async (visitor, index) => {
        roles[index] = await step("handshake", () => visitor.welcome());
        const isWrong = ![1, 2].includes(roles[index]) || roles[0] === roles[1];
        const problem = `the players were told ${roles.filter((role) => role !== undefined).join(" and ")}`;
        const wrong = isWrong ? await visitor.line.against(problem, "1 for one, 2 for the other") : undefined;
        // A usual cause means a number of the wrong width, and nothing after that can be read.
        if (wrong?.cause) await step("roles", () => Promise.reject(new Breach(wrong)));
        if (!as) findings.judge("roles", wrong);
        const rules = await step("config", async () => {
          const dealt = await visitor.config();
          firstRules ??= dealt;
          const other = firstRules;
          if (JSON.stringify(other) === JSON.stringify(dealt)) return dealt;
          throw new Breach(
            await visitor.line.against(
              "the players got different configs",
              makeServerMessages([{ tag: "config", rules: other }]),
            ),
          );
        });
        const fleet = spreadFleet(rules, index + 1);
        seated[index] = { visitor, fleet, board: makeBoard(rules) };
        visitor.place(fleet);
        await step("placement", () =>
          visitor.expect("ok", `${SWAPPED}; or the last row or column is taken for outside`),
        );
      }),
    );
    // Where the roles are wrong, the first to come is taken for player 1.
    const [first, second] = roles[0] === 2 && roles[1] === 1 ? seated.toReversed() : seated;
    const game = new Game(inquiry, { 1: first, 2: second } as Record<Player, Side>);
    await step("turns", () => game.#awaitTurn(1, as));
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

  /** Plays one move, and gives what the players were told. Under `as`, whatever stops the match is that case's fault. */
  async move(cell: Cell, as?: ServerCase): Promise<Fires> {
    const step = <Value>(name: ServerCase, work: () => Promise<Value>): Promise<Value> =>
      as ? work() : this.#findings.during(name, work);
    const { board, fleet } = this.target;
    const { line } = this.sides[this.turn].visitor;
    const bytes = makeClientMessage({ tag: "move", row: cell.row, col: cell.col });
    if (as === "split-writes") await line.trickle(parseClientMessage, bytes);
    else line.send(parseClientMessage, bytes);

    const shot = checkTarget(board, cell) ? ({ ...cell, result: "wasted" } as const) : landShot(board, fleet, cell);
    const expected = firesOf({ ...shot, player: this.turn }, board.hitsLeft === 0);
    this.isOver = expected.win;
    // Once plain results have come, a match that stops at the first sink or at the win has stopped for that.
    const special = expected.win ? "win" : expected.sunk ? "sunk" : undefined;
    const name = special && board.shots.length > 1 ? special : "result";
    const compareAll = async (): Promise<Fires> => {
      const told = await this.#announced("PlayerFires", this.turn, name, as);
      if (!told[0]) throw new Breach({ problem: 'neither player got a "PlayerFires"' });
      for (const [visitor, got] of told) await this.#compare(visitor, got, expected, shot.result === "wasted", as);
      return told[0][1];
    };
    const fires = await (as || name === "result"
      ? step("result", compareAll)
      : this.#findings.blaming(name, compareAll));
    if (!this.isOver) await step("turns", () => this.#awaitTurn(opponentOf(this.turn), as));
    return fires;
  }

  /** Reads an announcement from each player who gets one. Under `as`, a new omission is that case's fault. */
  async #announced<Tag extends Announcement>(
    tag: Tag,
    mover: Player,
    name: ServerCase,
    as: ServerCase | undefined,
  ): Promise<[Visitor, Tagged<Tag>][]> {
    const omissions = this.#omissions;
    const hasNoTurns = omissions.has("PlayerTurn to the mover") || omissions.has("PlayerTurn to the other");
    const readings = (["mover", "other"] as const).map(async (whom): Promise<[Visitor, Tagged<Tag>][]> => {
      const { visitor } = this.sides[whom === "mover" ? mover : opponentOf(mover)];
      if (omissions.has(`${tag} to the ${whom}`)) return [];
      try {
        const unjudged = tag === "PlayerFires" && hasNoTurns ? "PlayerTurn" : undefined;
        return [[visitor, await visitor.expect(tag, undefined, unjudged)]];
      } catch (error) {
        if (!(error instanceof Breach) || as || !visitor.isInStep || name === "sunk" || name === "win") throw error;
        this.#findings.judge(name, error.evidence);
        omissions.add(`${tag} to the ${whom}`);
        return [];
      }
    });
    return (await Promise.all(readings)).flat();
  }

  async #awaitTurn(usual: Player, as: ServerCase | undefined): Promise<void> {
    const [first, second] = await this.#announced("PlayerTurn", usual, "turns", as);
    const isSplit = first && second && first[1].player !== second[1].player;
    if (isSplit && !this.#findings.hasFailed("turns")) {
      const evidence = await second[0].line.against(
        "the players were told different turns",
        makeServerMessages([first[1]]),
      );
      this.#findings.judge(as ?? "turns", evidence);
    }
    this.turn = first && !isSplit ? first[1].player : usual;
    if (!first || isSplit) return;
    const problem = `player ${this.turn} got a turn that the gateway gives to player ${usual}`;
    this.#findings.judge("turn-order", this.turn !== usual && { problem });
  }

  async #compare(
    visitor: Visitor,
    got: Fires,
    expected: Fires,
    isRepeat: boolean,
    as: ServerCase | undefined,
  ): Promise<void> {
    const bytes = makeServerMessages([expected]);
    const against = (problem: string, cause?: string): Promise<Evidence> => visitor.line.against(problem, bytes, cause);
    const isOther = got.player !== expected.player || got.row !== expected.row || got.col !== expected.col;
    if (isOther && !this.#findings.hasFailed("result")) {
      const isSwapped = got.row === expected.col && got.col === expected.row && got.row !== got.col;
      const evidence = await against("the player or the cell is not that of the move", isSwapped ? SWAPPED : undefined);
      this.#findings.judge(as ?? "result", evidence);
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
    if (findings.hasFailed("hit") || findings.hasFailed("miss")) {
      for (const name of ["sunk", "win"] as const) findings.skip(name, "it needs hits and misses to be right");
      return;
    }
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
