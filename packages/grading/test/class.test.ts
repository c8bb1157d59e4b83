import { readFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { listen } from "@battleship/sockets";
import { expect, onTestFinished, test, vi } from "vitest";
import { unusedPort } from "../../../apps/gateway/test/rig.ts";
import { folderOf } from "../../programs/test/folder.ts";
import { defaultRubric, gradeAsResults, gradeClass, listSubmissions } from "../src/index.ts";

const SERVER = readFileSync(new URL("../../check/test/server.mjs", import.meta.url), "utf8");
const SERVER_POINTS = 16;

async function grade(files, settings = {}) {
  const { submissions } = listSubmissions(folderOf(files)).value;
  const usual = { assignment: "10x10", rubric: defaultRubric("10x10"), commands: {}, password: "", jobs: 3 };
  return gradeClass(submissions, { ...usual, timeoutMs: 5000, waitMs: 20_000, ...settings });
}

const onPort = (port) => SERVER.replace(/server\.listen\(.*/s, `server.listen(${port});`);

test.skipIf(process.platform === "win32")(
  "servers with the same fixed port take turns, and lose only that case",
  async () => {
    const server = onPort(await unusedPort());
    const grades = await grade({ "a/server.mjs": server, "b/server.mjs": server, "c/server.mjs": server });
    expect(grades.map(({ score }) => score)).toEqual(Array(3).fill(SERVER_POINTS - 1));
  },
);

test("a port that a stranger holds costs nothing, and is flagged", async () => {
  const stranger = createServer();
  onTestFinished(() => void stranger.close());
  const port = await listen(stranger, 0, undefined, "");
  const [{ score, review }] = await grade({ "a/server.mjs": onPort(port) });
  expect([score, review[0]]).toEqual([
    SERVER_POINTS,
    expect.stringContaining(`using port ${port}, so the server has 16`),
  ]);
});

test("a missing interpreter costs nothing, and is flagged", async () => {
  vi.stubEnv("PATH", folderOf({}));
  onTestFinished(() => void vi.unstubAllEnvs());
  const [found] = await grade({ "a/server.py": "", "a/client.py": "" });
  expect(found).toMatchObject({
    score: found.max,
    review: [expect.stringMatching(/needs python3/), expect.anything()],
  });
  expect(new Set(found.cases.map(({ status }) => status))).toEqual(new Set(["unjudged"]));
});

test.each([
  ["No module named 'flask'", SERVER_POINTS, /lacks the module flask/],
  ["No module named 'my_board'", 0, /the server does not start/],
  ["Address already in use", 0, /the server does not start/],
])("a server that ends with %s has %i points", async (words, points, cause) => {
  const [{ score, review }] = await grade({ "a/server.js": `console.error("${words}"); process.exit(1)` });
  expect([score, review[0]]).toEqual([points, expect.stringMatching(cause)]);
});

test("a server that is slow only once is checked again", async () => {
  const mark = JSON.stringify(join(folderOf({}), "mark"));
  const stall = `if (!existsSync(${mark})) { writeFileSync(${mark}, ""); while (true); }\nconst BLANK`;
  const [{ score }] = await grade({ "a/server.mjs": SERVER.replace("const BLANK", stall) }, { waitMs: 3000 });
  expect(score).toBe(SERVER_POINTS);
});

test("a rubric's points are added exactly, and Gradescope gets them as plain text", async () => {
  const rubric = new Map(Object.entries({ hit: 0.1, miss: 0.2, "own-file": 5 }));
  const [found] = await grade({ "a/server.mjs": SERVER, "a/fault": "own-file" }, { rubric });
  const results = gradeAsResults(found);
  expect([found.max, results]).toMatchObject([5.3, { score: 0.3, output_format: "text" }]);
  expect(results.tests.find(({ name }) => name.startsWith("own-file"))).toMatchObject({
    score: 0,
    max_score: 5,
    status: "failed",
  });
});
