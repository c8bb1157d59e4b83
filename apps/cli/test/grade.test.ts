import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { folderOf } from "../../../packages/programs/test/folder.ts";
import { inProcess } from "./in-process.ts";
import { battleship } from "./run.ts";

const source = (name) => readFileSync(new URL(`../../../packages/check/test/${name}`, import.meta.url), "utf8");
const CLIENT = source("client.cjs").replace("process.argv.slice(2)", '["http", "none", ...process.argv.slice(3)]');
const pairIn = (folder) => ({ [`${folder}/server.cjs`]: source("server.cjs"), [`${folder}/client.cjs`]: CLIENT });
const grade = (cwd, ...args) => battleship(["grade", ...args], { cwd }).done;

test("a class as a course system unpacks it gets a sheet, and a report each", async () => {
  const cwd = folderOf({
    ...pairIn("Zoë Müller/lab 1/lab 1"),
    "=1+1/server.js": "throw 1",
    "__MACOSX/x": "",
    "index.html": "",
  });
  mkdirSync(join(cwd, "empty"));
  const { code, stderr } = await grade(cwd, ".", "--kind", "10x10", "--csv", "grades.csv");
  expect([code, stderr]).toEqual([0, expect.stringMatching(/not graded.*index.html.*3 graded, 2 to review/s)]);
  const rows = readFileSync(join(cwd, "grades.csv"), "utf8").trim().split("\n");
  expect(rows.map((row) => row.split(",").slice(0, 6))).toEqual([
    ["submission", "score", "max", "unjudged", "review", "port"],
    ["'=1+1", "0", "23", "0", "the server does not start; there is no client.py", "not-run"],
    ["empty", "0", "23", "0", "there is no server.py; there is no client.py", "not-run"],
    ["Zoë Müller", "23", "23", "0", "", "pass"],
  ]);
  expect(readFileSync(join(cwd, "grade-reports", "Zoë Müller.txt"), "utf8")).toMatch(
    /^Zoë Müller: 23 of 23 points\n.*pass +1\/1 +port/s,
  );
});

test("--gradescope takes the folder for one submission, even an empty one", async () => {
  const cwd = folderOf({ "submission/README": "" });
  const { code } = await grade(cwd, "submission", "--kind", "cse132", "--gradescope", "results/results.json");
  const results = JSON.parse(readFileSync(join(cwd, "results", "results.json"), "utf8"));
  expect([code, results.score, results.tests[0]]).toMatchObject([0, 0, { score: 0, max_score: 1, status: "failed" }]);
  expect(existsSync(join(cwd, "grade-reports"))).toBe(false);
});

test.each([
  [["@nowhere"], /nowhere is not a folder/],
  [["@", "--rubric", "@none.json"], /none.json: there is no such file/],
  [["@", "--csv", "@a"], /cannot write the grades: .*a is a folder/],
  [["@", "--server", "run {prot}"], /server has {prot}/],
  [["@", "--tcp-server", "run"], /--tcp-server is for --kind cse132/],
])("%j is refused before anything runs, where @ is the class's folder", async (args, cause) => {
  const folder = folderOf({ "a/notes": "" });
  const paths = args.map((arg) => (arg.startsWith("@") ? join(folder, arg.slice(1)) : arg));
  const { code, stderr } = await inProcess(["grade", ...paths, "--kind", "10x10"]).done;
  expect([code, stderr]).toEqual([1, expect.stringMatching(cause)]);
});
