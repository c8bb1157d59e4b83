import { readFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { listen } from "@battleship/sockets";
import { expect, onTestFinished, test, vi } from "vitest";
import { unusedPort } from "../../../apps/gateway/test/rig.ts";
import { folderOf } from "../../programs/test/folder.ts";
import { defaultRubric, gradeAsResults, gradeClass, listSubmissions } from "../src/index.ts";

const SERVER = readFileSync(new URL("../../check/test/server.cjs", import.meta.url), "utf8");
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
    const grades = await grade({ "a/server.cjs": server, "b/server.cjs": server, "c/server.cjs": server });
    expect(grades.map(({ score }) => score)).toEqual(Array(3).fill(SERVER_POINTS - 1));
  },
);

test("a server and a client in a folder each earn what they earn in one", async () => {
  const source = readFileSync(new URL("../../check/test/client.cjs", import.meta.url), "utf8");
  const client = `process.argv.splice(2, 1, "http", "none");\n${source}`;
  const together = { "a/server.cjs": SERVER, "a/client.cjs": client };
  const apart = { "b/server/server.cjs": SERVER, "b/client/client.cjs": `require("own");\n${client}` };
  const [whole, split] = await grade({ ...together, ...apart, "b/client/node_modules/own.js": "" });
  expect(whole.score).toBeGreaterThan(SERVER_POINTS);
  expect([split.score, split.review]).toEqual([whole.score, [expect.stringContaining("a folder each")]]);
});

test("two folders whose own modules clash are not made one, and the sheet says why", async () => {
  const files = { "a/c/client.cjs": "", "a/c/board.js": "1", "a/s/server.cjs": "", "a/s/board.js": "2" };
  const [{ review }] = await grade(files);
  expect(review).toContainEqual(expect.stringContaining("each has its own board.js"));
});

test("a client with a syntax error is said not to start", async () => {
  const [{ review }] = await grade({ "a/client.cjs": "(]" });
  expect(review).toContain("the client does not start");
});

test("a port that another program holds leaves the points unjudged, and is flagged", async () => {
  const stranger = createServer();
  onTestFinished(() => void stranger.close());
  const port = await listen(stranger, 0, undefined, "");
  const [{ score, unjudged, review }] = await grade({ "a/server.cjs": onPort(port) });
  expect([score, unjudged, review[0]]).toEqual([
    0,
    SERVER_POINTS,
    expect.stringContaining(`using port ${port}, so the server has 16`),
  ]);
});

test("a missing interpreter leaves every point unjudged, and is flagged", async () => {
  vi.stubEnv("PATH", folderOf({}));
  onTestFinished(() => void vi.unstubAllEnvs());
  const [found] = await grade({ "a/server.py": "", "a/client.py": "" });
  expect(found).toMatchObject({
    score: 0,
    unjudged: found.max,
    review: [expect.stringMatching(/needs python3/), expect.anything()],
  });
  expect(new Set(found.cases.map(({ status }) => status))).toEqual(new Set(["unjudged"]));
});

test.each([
  ["ModuleNotFoundError: No module named 'flask'", SERVER_POINTS, /its output suggests .* lacks the module flask/],
  ["ModuleNotFoundError: No module named 'my_board'", 0, /the server does not start/],
  ["Address already in use", 0, /the server does not start/],
])("a server that ends with %s earns nothing, with %i points unjudged", async (words, points, cause) => {
  const [{ score, unjudged, review }] = await grade({ "a/server.js": `console.error("${words}"); process.exit(1)` });
  expect([score, unjudged, review[0]]).toEqual([0, points, expect.stringMatching(cause)]);
});

test("a wrong answer earns nothing by blaming the machine, and nor does a page that cannot be judged", async () => {
  const blaming = SERVER.replace("if (!ship) return [404];", 'if (!ship) throw new Error("No space left on device");');
  const [found] = await grade({ "a/server.cjs": blaming, "a/fault": "scripted" });
  const unjudged = found.cases.filter(({ status }) => status === "unjudged").map(({ name }) => name);
  expect([found.score, found.unjudged, unjudged]).toEqual([SERVER_POINTS - 2, 2, ["own-page", "off-board"]]);
  expect(gradeAsResults(found)).toMatchObject({
    score: SERVER_POINTS - 2,
    output: expect.stringMatching(/leaves out 2 points.*disk is full.*could not judge own-page/s),
  });
});

test("a server that is slow only once is checked again", async () => {
  const mark = JSON.stringify(join(folderOf({}), "mark"));
  // Linux would show that a waiting process is asleep. A stopped one looks as if it were short of CPU, and uses none.
  const wait = "Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0)";
  const freeze = process.platform === "linux" ? 'process.kill(process.pid, "SIGSTOP")' : wait;
  const stall = `if (!existsSync(${mark})) { writeFileSync(${mark}, ""); ${freeze}; }\nconst BLANK`;
  const [{ score }] = await grade({ "a/server.cjs": SERVER.replace("const BLANK", stall) }, { waitMs: 1500 });
  expect(score).toBe(SERVER_POINTS);
});

test("a rubric's points are added exactly, and Gradescope gets them as plain text", async () => {
  const rubric = new Map(Object.entries({ hit: 0.1, miss: 0.2, "own-file": 5 }));
  const [found] = await grade({ "a/server.cjs": SERVER, "a/fault": "own-file" }, { rubric });
  const results = gradeAsResults(found);
  expect([found.max, results]).toMatchObject([5.3, { score: 0.3, output_format: "text" }]);
  expect(results.tests.find(({ name }) => name.startsWith("own-file"))).toMatchObject({
    score: 0,
    max_score: 5,
    status: "failed",
  });
});
