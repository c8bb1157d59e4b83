import { expect, test } from "vitest";
import { folderOf } from "../../programs/test/folder.ts";
import { reportAsJUnit } from "../src/index.ts";
import { checked, commandFor } from "./outcome.ts";

function run(fault, more = {}) {
  const server = `${commandFor("server.cjs")} {port} {board} ${fault}`;
  const project = { folder: folderOf({}), server, timeoutMs: 10_000, mayChoosePort: true, ...more };
  return checked("http-server", 0, { project, timeoutMs: 5000 });
}

test.each([
  ["none", [], []],
  ["bytes-header", [], []],
  ["fires-twice", [], []],
  ["empty-200", [], ["body-form"]],
  ["scripted", [], ["own-page"]],
  ["reachable", ["reachable"], []],
  ["board", ["board"], []],
  ["own-file", ["own-file"], []],
  ["own-page", ["own-page"], []],
  ["opponent-page", ["opponent-page"], []],
  ["mirror-page", ["opponent-page"], []],
  ["own-words", ["reply-format"], []],
  ["dies-off-board", ["off-board"], []],
])("a server with the fault %s fails %j, and every case is run", async (fault, failed, noted) => {
  expect(await run(fault)).toMatchObject({ failed, noted, notRun: [] });
});

test("a board file with a byte-order mark is pointed out, since the server is checked without it", async () => {
  const folder = folderOf({ "own_board.txt": `\ufeff${"__________\n".repeat(10)}` });
  expect((await run("none", { folder })).remarks).toContainEqual(expect.stringContaining("byte-order mark"));
});

test("an opponent's page must follow what the pair's own client marks", async () => {
  const client = `${commandFor("client.cjs")} http none {port} {x} {y}`;
  expect((await run("frozen-page", { client })).failed).toEqual(["opponent-page"]);
  expect((await run("none", { client })).failed).toEqual([]);
});

test.skipIf(process.platform === "win32")(
  "a server that ignores its port is told so, and checked at its own",
  async () => {
    const { failed, verdict } = await run("port");
    expect([failed, verdict("port").problem]).toEqual([["port"], expect.stringMatching(/listens on port \d+/)]);
  },
);

test("a server that needs a record which was not handed in is given an empty one", async () => {
  expect(await run("needs-a-record")).toMatchObject({ failed: [], notRun: [] });
});

test("a server that gives 410 to every shot but its first does not pass repeat", async () => {
  expect((await run("one-shot")).verdict("repeat").status).toBe("not-run");
});

test("a server that never starts is a failure in JUnit", async () => {
  const report = await run("", { server: "echo no such file&& exit 1" });
  expect(report).toMatchObject({ outcome: "unchecked", obstacle: { code: "ended" } });
  expect(reportAsJUnit(report)).toMatch(/failures="1".*name="checked"><failure.*no such file/s);
});
