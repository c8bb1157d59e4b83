import { mkdirSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { folderOf } from "../../programs/test/folder.ts";
import { listSubmissions, readRubric } from "../src/index.ts";
import { locate } from "../src/locate.ts";
import { withUtf8Names } from "../src/non-utf8-names.ts";

test("each subfolder is a submission, but for what tools leave behind", () => {
  const names = ["s10/a", "s9/a", "Zoë Müller/a", "__MACOSX/s9/._a", ".git/a", "reports/a", ".DS_Store", "index.html"];
  const folder = folderOf(Object.fromEntries(names.map((name) => [name, ""])));
  const { submissions, strays } = listSubmissions(folder, join(folder, "reports")).value;
  expect([submissions.map(({ name }) => name), strays]).toEqual([["s9", "s10", "Zoë Müller"], ["index.html"]]);
});

test("one student's own folder is one submission, and a folder of archives is refused", () => {
  const folder = folderOf({ "server.py": "", "images/ship.png": "" });
  expect(listSubmissions(folder).value.submissions).toEqual([{ name: "ada's lab 1", path: Buffer.from(folder) }]);
  expect(listSubmissions(folderOf({ "ada.zip": "" })).message).toMatch(/Unpack each/);
});

test.runIf(process.platform === "linux")(
  "names that are not UTF-8 are spelled out, and their programs are found",
  async () => {
    const folder = folderOf({});
    const inner = Buffer.concat([Buffer.from(folder), Buffer.from("/Jos\x82/r\x82seau", "latin1")]);
    mkdirSync(inner, { recursive: true });
    writeFileSync(Buffer.concat([inner, Buffer.from("/server.js")]), "");
    const [{ name, path }] = listSubmissions(folder).value.submissions;
    const renamed = withUtf8Names(path);
    onTestFinished(() => renamed.close());
    expect([name, locate(renamed.folder, "10x10", {}).value.description.server]).toEqual([
      "Jos%82",
      expect.stringContaining("server.js"),
    ]);
  },
);

test.each([
  [["lab/lab 1/server.js", "__MACOSX/lab/._server.js", "note.pdf"], join("lab", "lab 1"), []],
  [["server.js", "old/server.js"], "", []],
  [["server.js!", "final/server.js"], "final", []],
  [["chat/server.js!", "game/server.js"], "game", []],
  [["v1/server.js", "v2/server.js"], "v1", ["2 folders hold programs, and v1 was graded"]],
  [["lab/battleship.json"], "lab", []],
  [["lab.zip"], "", ["lab.zip was not unpacked"]],
  [["server.js", "client.js.txt"], "", ["client.js.txt has the wrong file extension"]],
])("the programs among %j are in '%s'", (names, place, doubts) => {
  const files = names.map((name) => [name.replace("!", ""), name.endsWith("!") ? "{}" : '{ board: "a" }']);
  const folder = folderOf(Object.fromEntries(files));
  const { value } = locate(folder, "10x10", {});
  expect([relative(folder, value.folder), value.doubts]).toEqual([place, doubts]);
});

test("another version in a subfolder is flagged, unless the folder's name sets it aside", () => {
  const doubtsWith = (subfolder) =>
    locate(folderOf({ "server.js": "board", [`${subfolder}/server.js`]: "board 2" }), "10x10", {}).value.doubts;
  expect([doubtsWith("final"), doubtsWith("old")]).toEqual([[expect.stringContaining("another version")], []]);
});

test.skipIf(process.platform === "win32")("an archive that was unpacked with its backslashes is flagged", () => {
  const { doubts } = locate(folderOf({ "lab5\\server.js": "", "lab5\\client.js": "" }), "10x10", {}).value;
  expect(doubts).toEqual([expect.stringContaining("backslashes")]);
});

const rubricOf = (content) => readRubric(join(folderOf({ "rubric.json": content }), "rubric.json"), "10x10");

test("a rubric reads as people type it", () => {
  const typed = '\ufeff// lab 1\r\n{ "Hit ": 2, miss: "0.5", }';
  expect([...rubricOf(typed).value]).toEqual(Object.entries({ hit: 2, miss: 0.5 }));
});

test.each([
  ['{ "sunk": 1 }', /10x10 has no case "sunk"; it has port, /],
  ['{ "hit": -1 }', /points of hit must be a number/],
  ['{ "hit": "1,5" }', /points of hit must be a number/],
  ['{ "hit": null }', /points of hit must be a number/],
  ['{ "hit": 1, "HIT": 2 }', /hit is given twice/],
  ['{ "hit": 0 }', /no case any points/],
  ["[]", /not one object/],
  ["hit,2", /rubric.json: invalid character.*A rubric is like/],
])("the rubric %s is refused with its cause", (content, cause) => {
  expect(rubricOf(content).message).toMatch(cause);
});
