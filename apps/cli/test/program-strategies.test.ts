import { randomUUID } from "node:crypto";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { CLASSIC, landShot, makeBoard, randomFleet, seededRandom } from "@battleship/core";
import { afterAll, describe, expect, test, vi } from "vitest";
import { ProgramStrategist } from "../src/strategies/program-strategist.ts";
import { ANSWER, EACH_LINE, NODE, PRELUDE } from "./strategy-sources.ts";

const folder = mkdtempSync(join(tmpdir(), "battleship-test-"));
const strategies = [];
afterAll(() => {
  for (const strategy of strategies) strategy.stop();
  rmSync(folder, { recursive: true, maxRetries: 3 });
});

describe.concurrent("a program", () => {
  const SMALL = { rows: 2, cols: 2, ships: [2] };

  /** Plays one game, and gives the number of shots and what the program printed. */
  async function play(source, { rules = SMALL, moveMs = 20_000, startMs = 0 } = {}) {
    const path = join(folder, `${randomUUID()}.mjs`);
    writeFileSync(path, `${PRELUDE}\n${source}`);
    const shown = [];
    const output = { write: (text) => shown.push(text) };
    const strategy = new ProgramStrategist(`${NODE} "${path}" {seed}`, { moveMs, startMs, output });
    strategies.push(strategy);
    const choose = await strategy.newGame(7);
    const [board, fleet] = [makeBoard(rules), randomFleet(rules, seededRandom(1))];
    while (board.hitsLeft > 0) landShot(board, fleet, await choose(board, Math.random));
    return { shots: board.shots.length, shown: shown.join("") };
  }

  test("gets the rules, marks and shots and nothing else, and may print what it likes", async () => {
    const source = `console.log("seed", process.argv[2]); ${EACH_LINE(`console.log(line + "\\n\\n5\\nnull"); ${ANSWER}`)}`;
    const lines = (await play(source, { rules: CLASSIC })).shown.split("\n");
    expect(lines[0]).toBe("seed 7");
    expect(JSON.parse(lines[5])).toEqual({
      rules: CLASSIC,
      marks: [expect.toBeOneOf([1, 2]), ...Array(99).fill(0)],
      shots: [{ row: 0, col: 0, result: expect.any(String) }],
    });
  });

  test.each([
    [
      "writes 1.0, with Windows line ends",
      EACH_LINE(`const { row, col } = firstOpen(board); console.log(\`{"row":\${row}.0,"col":\${col}.0}\\r\`);`),
      {},
    ],
    [
      "exits after each answer",
      EACH_LINE("process.stdout.write(JSON.stringify(firstOpen(board))); process.exit();"),
      {},
    ],
    [
      "starts slowly",
      `await new Promise((go) => setTimeout(go, 2000)); ${EACH_LINE(ANSWER)}`,
      { moveMs: 1000, startMs: 20_000 },
    ],
  ])("plays to the end if it %s", async (_, source, limits) => {
    expect((await play(source, limits)).shots).toBeGreaterThanOrEqual(2);
  });

  test("plays to the end if it answers only when its input ends, and its author is told that this is slow", async () => {
    const warnings = vi.spyOn(process.stderr, "write").mockReturnValue(true);
    try {
      const { shots } = await play(`const board = JSON.parse(fs.readFileSync(0)); ${ANSWER}`, { moveMs: 2000 });
      expect(shots).toBeGreaterThanOrEqual(2);
      expect(warnings).toHaveBeenCalledWith(expect.stringContaining("started anew for each shot"));
    } finally {
      warnings.mockRestore();
    }
  });

  test.each([
    [`console.log('{"row":"0","col":"1"}')`, /chose {"row":"0","col":"1"}: it must give/],
    [`console.log('{"row":0,"col":0}')`, /already fired on/],
    [`console.log("{'row': 0, 'col': 1}")`, /no answer within 2 s.*An answer is a line.*last line was: {'row'/],
    ["process.exit(0)", /ended without an answer, with exit status 0/],
  ])("is told what is wrong with `%s`", async (body, words) => {
    await expect(play(EACH_LINE(body), { moveMs: 2000 })).rejects.toThrow(words);
  });
});
