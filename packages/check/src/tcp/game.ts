import {
  allCells,
  type Cell,
  checkTarget,
  makeBoard,
  opponentOf,
  type Player,
  type Rules,
  shipAt,
} from "@battleship/core";
import { type Fires, makeClientMessage, makeServerMessages, parseClientMessage } from "@battleship/tcp/wire";
import { Breach, type Evidence } from "../findings.ts";
import { SWAPPED } from "./causes.ts";
import { cellsOfFleet, type FleetUnderFire, refereeMove, spreadFleet } from "./referee.ts";
import type { ServerCase, ServerFindings } from "./server-cases.ts";
import type { Tagged, TestClient } from "./test-client.ts";

interface Side extends FleetUnderFire {
  readonly client: TestClient;
}

type Announcement = "PlayerTurn" | "PlayerFires";
/** An announcement that a server is known not to send to the player on turn, or to the other. */
export type Omission = `${Announcement} to the ${"mover" | "other"}`;

/** What all the matches of one check share. */
export interface CheckState {
  readonly findings: ServerFindings;
  /** We stop waiting for an announcement once it has been missed, so that the other cases can still be judged. */
  readonly omissions: Set<Omission>;
}

/** Runs the work as the case `name`, unless the caller is testing another case, `blamed`, which then takes any breach. */
function step<Value>(
  findings: ServerFindings,
  blamed: ServerCase | undefined,
  name: ServerCase,
  work: () => Promise<Value>,
): Promise<Value> {
  return blamed ? work() : findings.during(name, work);
}

/** The checker as both players of one match, with its own referee beside the server's. */
export class Game {
  turn: Player = 1;
  isOver = false;
  readonly sides: Record<Player, Side>;
  readonly #findings: ServerFindings;
  readonly #omissions: Set<Omission>;

  private constructor({ findings, omissions }: CheckState, sides: Record<Player, Side>) {
    this.#findings = findings;
    this.#omissions = omissions;
    this.sides = sides;
  }

  /** Runs both handshakes at once, since some servers greet each player in turn and others wait for both. */
  static async begin(state: CheckState, clients: readonly TestClient[], blamed?: ServerCase): Promise<Game> {
    const { findings } = state;
    const seated: Side[] = [];
    const roles: number[] = [];
    let firstRules: Rules | undefined;
    await Promise.all(
      clients.map(async (client, index) => {
        roles[index] = await step(findings, blamed, "handshake", () => client.welcome());
        const isWrong = ![1, 2].includes(roles[index]) || roles[0] === roles[1];
        const problem = `the players were told ${roles.filter((role) => role !== undefined).join(" and ")}`;
        const wrong = isWrong ? await client.connection.against(problem, "1 for one, 2 for the other") : undefined;
        // A recognised cause here means that the role had the wrong number of bytes, so nothing after it can be read.
        if (wrong?.cause) await step(findings, blamed, "roles", () => Promise.reject(new Breach(wrong)));
        if (!blamed) findings.judge("roles", wrong);
        const rules = await step(findings, blamed, "config", async () => {
          const dealt = await client.config();
          firstRules ??= dealt;
          const other = firstRules;
          if (JSON.stringify(other) === JSON.stringify(dealt)) return dealt;
          throw new Breach(
            await client.connection.against(
              "the players got different configs",
              makeServerMessages([{ tag: "config", rules: other }]),
            ),
          );
        });
        const fleet = spreadFleet(rules, index + 1);
        seated[index] = { client, fleet, board: makeBoard(rules) };
        client.place(fleet);
        await step(findings, blamed, "placement", () =>
          client.expect("ok", `${SWAPPED}; or the last row or column is taken for outside`),
        );
      }),
    );
    // Where the roles are wrong, the first to come is taken for player 1.
    const [first, second] = roles[0] === 2 && roles[1] === 1 ? seated.toReversed() : seated;
    const game = new Game(state, { 1: first, 2: second } as Record<Player, Side>);
    await step(findings, blamed, "turns", () => game.#awaitTurn(1, blamed));
    return game;
  }

  get clients(): TestClient[] {
    return [this.sides[1].client, this.sides[2].client];
  }

  /** The side that is about to be fired on. */
  get target(): Side {
    return this.sides[opponentOf(this.turn)];
  }

  /** An open cell of that kind, if there is one. Water is off the diagonal, so that a swapped row and column shows. */
  aim(at: "water" | "ship"): Cell {
    const { board, fleet } = this.target;
    const { rules } = board;
    const ships = cellsOfFleet(rules, fleet);
    const corner = allCells({ rows: Math.min(rules.rows, 20), cols: Math.min(rules.cols, 20) });
    const water =
      at === "water" ? corner.filter((cell) => cell.row !== cell.col && shipAt(rules, fleet, cell) === undefined) : [];
    return [...water, ...ships].find((cell) => !checkTarget(board, cell)) ?? { row: 0, col: 0 };
  }

  /** Plays one move, and returns what the players were told. If `blamed` is given, any breach fails that case. */
  async move(cell: Cell, blamed?: ServerCase): Promise<Fires> {
    const findings = this.#findings;
    const { board } = this.target;
    const { connection } = this.sides[this.turn].client;
    const bytes = makeClientMessage({ tag: "move", row: cell.row, col: cell.col });
    if (blamed === "split-writes") await connection.trickle(parseClientMessage, bytes);
    else connection.send(parseClientMessage, bytes);

    const isRepeat = checkTarget(board, cell) !== undefined;
    const expected = refereeMove(this.turn, this.target, cell);
    this.isOver = expected.win;
    // If earlier results came, a server that stops at a sink or at the win fails that case and not `result`.
    const special = expected.win ? "win" : expected.sunk ? "sunk" : undefined;
    const name = special && board.shots.length > 1 ? special : "result";
    const compareAll = async (): Promise<Fires> => {
      const told = await this.#announced("PlayerFires", this.turn, name, blamed);
      if (!told[0]) throw new Breach({ problem: 'neither player got a "PlayerFires"' });
      for (const [client, got] of told) await this.#compare(client, got, expected, isRepeat, blamed);
      return told[0][1];
    };
    const fires = await (blamed || name === "result"
      ? step(findings, blamed, "result", compareAll)
      : findings.blaming(name, compareAll));
    if (!this.isOver) await step(findings, blamed, "turns", () => this.#awaitTurn(opponentOf(this.turn), blamed));
    return fires;
  }

  /**
   * Reads an announcement from each player who is known to get one. If `blamed` is given, a missing one fails that
   * case.
   */
  async #announced<Tag extends Announcement>(
    tag: Tag,
    mover: Player,
    name: ServerCase,
    blamed: ServerCase | undefined,
  ): Promise<[TestClient, Tagged<Tag>][]> {
    const omissions = this.#omissions;
    const hasNoTurns = omissions.has("PlayerTurn to the mover") || omissions.has("PlayerTurn to the other");
    const readings = (["mover", "other"] as const).map(async (whom): Promise<[TestClient, Tagged<Tag>][]> => {
      const { client } = this.sides[whom === "mover" ? mover : opponentOf(mover)];
      if (omissions.has(`${tag} to the ${whom}`)) return [];
      try {
        const unjudged = tag === "PlayerFires" && hasNoTurns ? "PlayerTurn" : undefined;
        return [[client, await client.expect(tag, undefined, unjudged)]];
      } catch (error) {
        if (!(error instanceof Breach) || blamed || !client.isInStep || name === "sunk" || name === "win") throw error;
        this.#findings.judge(name, error.evidence);
        omissions.add(`${tag} to the ${whom}`);
        return [];
      }
    });
    return (await Promise.all(readings)).flat();
  }

  async #awaitTurn(usual: Player, blamed: ServerCase | undefined): Promise<void> {
    const [first, second] = await this.#announced("PlayerTurn", usual, "turns", blamed);
    const isSplit = first && second && first[1].player !== second[1].player;
    if (isSplit && !this.#findings.hasFailed("turns")) {
      const evidence = await second[0].connection.against(
        "the players were told different turns",
        makeServerMessages([first[1]]),
      );
      this.#findings.judge(blamed ?? "turns", evidence);
    }
    this.turn = first && !isSplit ? first[1].player : usual;
    if (!first || isSplit) return;
    const problem = `player ${this.turn} got a turn that the gateway gives to player ${usual}`;
    this.#findings.judge("turn-order", this.turn !== usual && { problem });
  }

  async #compare(
    client: TestClient,
    got: Fires,
    expected: Fires,
    isRepeat: boolean,
    blamed: ServerCase | undefined,
  ): Promise<void> {
    const bytes = makeServerMessages([expected]);
    const against = (problem: string, cause?: string): Promise<Evidence> =>
      client.connection.against(problem, bytes, cause);
    const isOther = got.player !== expected.player || got.row !== expected.row || got.col !== expected.col;
    if (isOther && !this.#findings.hasFailed("result")) {
      const isSwapped = got.row === expected.col && got.col === expected.row && got.row !== got.col;
      const evidence = await against("the player or the cell is not that of the move", isSwapped ? SWAPPED : undefined);
      this.#findings.judge(blamed ?? "result", evidence);
    }
    if (got.win && !expected.win) this.isOver = true;
    if (blamed || isRepeat) {
      // A wrong result fails the blamed case only if the server got plain hits and misses right.
      const isNew = got.hit !== expected.hit && !this.#findings.hasFailed(expected.hit ? "hit" : "miss");
      if (isNew && blamed)
        this.#findings.judge(blamed, await against(`it was told as ${got.hit ? "a hit" : "a miss"}`));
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
