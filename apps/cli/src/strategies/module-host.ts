// The process in which a user's strategy module runs. Its arguments are the module's path and a seed.
import { spawnSync } from "node:child_process";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";
import { inspect } from "node:util";
import { dealGame } from "@battleship/arena";
import { type Board, MARK, makeBoard, messageOf, type Random, recordShot, seededRandom } from "@battleship/core";
import { cellIn, HEARTBEAT_MS, type ModuleQuestion, type ModuleReply, REPLY_MARK } from "./module-protocol.ts";
import type { ArenaGame } from "./strategist.ts";

/** A module's marks are an ordinary array. On a `Uint8Array`, `map` would silently turn every result into a byte. */
type PlainBoard = Omit<Board, "marks"> & { readonly marks: number[] };
type Choose = (board: PlainBoard, random: Random) => unknown;

const write = process.stdout.write.bind(process.stdout);

function reply(message: ModuleReply): Promise<unknown> {
  return new Promise((written) => write(`${REPLY_MARK}${JSON.stringify(message)}\n`, written));
}

// Many authors call Math.random out of habit, so it is seeded too. It is replaced only once, since a module may keep a
// reference to it.
let seededMathRandom = seededRandom(~Number(process.argv[3]));
Math.random = () => seededMathRandom();

function describeError(error: unknown): string {
  const place = error instanceof Error ? error.stack?.match(/^\s+(at (?!.*node:).*)/m)?.[1] : undefined;
  return `${messageOf(error).replaceAll("\n", " ")}${place && !place.includes(import.meta.url) ? `, ${place}` : ""}`;
}

/** The error from `import()` does not say where a module's syntax is wrong, but `node --check` does. */
function lineOfSyntaxError(path: string): string {
  const { stderr } = spawnSync(process.execPath, ["--check", path], { encoding: "utf8" });
  const line = /^.*:(\d+)\r?\n/.exec(stderr)?.[1];
  return line ? `, on line ${line}` : "";
}

async function load(path: string): Promise<Choose | string> {
  try {
    const { default: choose } = await import(pathToFileURL(path).href);
    if (typeof choose === "function") return choose;
    return "must have a default export: a function (board, random) that gives { row, col }";
  } catch (error) {
    return `cannot be loaded: ${describeError(error)}${error instanceof SyntaxError ? lineOfSyntaxError(path) : ""}`;
  }
}

async function ask(choose: Choose, board: PlainBoard, random: Random): Promise<ModuleReply> {
  try {
    const answer = await choose(board, random);
    const { row, col } = Object(answer);
    if (Number.isInteger(row) && Number.isInteger(col)) return { cell: { row, col } };
    return { written: inspect(answer, { breakLength: Number.POSITIVE_INFINITY }) };
  } catch (error) {
    return { fault: `threw: ${describeError(error)}` };
  }
}

interface Game {
  /** The true board, which the module never sees and so cannot spoil. */
  readonly record: Board;
  /** The module gets this same object and `random` throughout a game, since it may use them as keys for its own state. */
  readonly copy: object;
  readonly random: Random;
}

function beginGame(record: Board, seed: number): Game {
  seededMathRandom = seededRandom(~seed);
  return { record, copy: {}, random: seededRandom(seed) };
}

function freshCopy({ record: { rules, marks, shots, hitsLeft }, copy }: Game): PlainBoard {
  // This runs at every move, and a loop is many times quicker than `Array.from`.
  const plainMarks: number[] = [];
  for (let index = 0; index < marks.length; index++) plainMarks.push(marks[index] ?? MARK.open);
  return Object.assign(copy, {
    rules: { rows: rules.rows, cols: rules.cols, ships: [...rules.ships] },
    marks: plainMarks,
    shots: shots.map((shot) => ({ ...shot })),
    hitsLeft,
  });
}

async function playArenaGame(choose: Choose, { setup, number, isTimed }: ArenaGame): Promise<ModuleReply> {
  const dealt = dealGame(setup, number);
  if (!dealt.ok) return { fault: dealt.message };
  const { board, seed, fire } = dealt.value;
  const game = beginGame(board, seed);
  const moveMs: number[] = [];
  let repliedAt = performance.now();
  while (board.hitsLeft > 0) {
    if (performance.now() - repliedAt > HEARTBEAT_MS) {
      await reply({});
      repliedAt = performance.now();
    }
    const copy = freshCopy(game);
    const began = performance.now();
    const answer = await ask(choose, copy, game.random);
    if (isTimed) moveMs.push(performance.now() - began);
    try {
      fire(cellIn(answer, board));
    } catch (error) {
      return { fault: messageOf(error) };
    }
  }
  return { arenaResult: { shots: board.shots.length, moveMs } };
}

async function serve(choose: Choose): Promise<void> {
  let game: Game | undefined;
  for await (const line of createInterface({ input: process.stdin })) {
    const question: ModuleQuestion = JSON.parse(line);
    if ("arenaGame" in question) {
      await reply(await playArenaGame(choose, question.arenaGame));
      continue;
    }
    const { newGame, newShots } = question;
    if (newGame) game = beginGame(makeBoard(newGame.rules), newGame.seed);
    if (!game) continue;
    for (const shot of newShots) recordShot(game.record, shot);
    await reply(await ask(choose, freshCopy(game), game.random));
  }
}

// If a module's top-level await never settles, Node would exit with no message. This timer keeps the process alive, so
// that the user is told of a timeout.
const keepAlive = setInterval(() => {}, 60_000);
const loaded = await load(process.argv[2] ?? "");
await reply(typeof loaded === "string" ? { fault: loaded } : {});
if (typeof loaded !== "string") await serve(loaded);
clearInterval(keepAlive);
