// The process in which a user's strategy module runs. Its arguments are the module's path and a seed.
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";
import { inspect } from "node:util";
import { type Board, makeBoard, messageOf, type Random, seededRandom } from "@battleship/core";
import { type ModuleQuestion, type ModuleReply, REPLY_MARK } from "./module-protocol.ts";

type Choose = (board: Board, random: Random) => unknown;

const write = process.stdout.write.bind(process.stdout);
const reply = (message: ModuleReply): boolean => write(`${REPLY_MARK}${JSON.stringify(message)}\n`);

// Authors reach for Math.random out of habit, so it follows the seed too. A module may keep a reference to it.
let habitual = seededRandom(~Number(process.argv[3]));
Math.random = () => habitual();

function describe(error: unknown): string {
  const place = error instanceof Error ? error.stack?.match(/^\s+(at (?!.*node:).*)/m)?.[1] : undefined;
  return `${messageOf(error)}${place && !place.includes(import.meta.url) ? `, ${place}` : ""}`;
}

async function load(path: string): Promise<Choose | string> {
  try {
    const { default: choose } = await import(pathToFileURL(path).href);
    if (typeof choose === "function") return choose;
    return "must have a default export: a function (board, random) that gives { row, col }";
  } catch (error) {
    return `cannot be loaded: ${describe(error)}`;
  }
}

async function ask(choose: Choose, board: Board, random: Random): Promise<ModuleReply> {
  try {
    const answer = await choose(board, random);
    const { row, col } = Object(answer);
    if (Number.isInteger(row) && Number.isInteger(col)) return { cell: { row, col } };
    return { written: inspect(answer, { breakLength: Number.POSITIVE_INFINITY }) };
  } catch (error) {
    return { fault: `threw: ${describe(error)}` };
  }
}

async function serve(choose: Choose): Promise<void> {
  // A game keeps one board object and one `random`, since a module may tell its games apart by them.
  let game: { board: Board; random: Random } | undefined;
  for await (const line of createInterface({ input: process.stdin })) {
    const { seed, rules, shots }: ModuleQuestion = JSON.parse(line);
    const board = makeBoard(rules, shots);
    if (seed !== undefined) {
      game = { board, random: seededRandom(seed) };
      habitual = seededRandom(~seed);
    }
    if (game) reply(await ask(choose, Object.assign(game.board, board), game.random));
  }
}

// Without this, Node would exit in silence while a module's top-level await never settles.
const staying = setInterval(() => {}, 60_000);
const loaded = await load(process.argv[2] ?? "");
reply(typeof loaded === "string" ? { fault: loaded } : {});
if (typeof loaded !== "string") await serve(loaded);
clearInterval(staying);
