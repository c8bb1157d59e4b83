import { expect, onTestFinished, test, vi } from "vitest";
import { boardOf, FLEET } from "../../../apps/gateway/test/rig.ts";
import { drawLayout, layoutsOf, withRecord } from "../src/folder/board-files.ts";
import { findPrograms, openProject } from "../src/index.ts";
import { BLANK, folderOf } from "./folder.ts";

const described = (content, flags = {}) => findPrograms(folderOf({ "battleship.json": content }), flags);
const CLEAN = '{\n  "server": "./serve {port}",\n  "serverPort": 5000\n}\n';

test.each([
  ["a byte-order mark and CRLF", `\ufeff${CLEAN.replaceAll("\n", "\r\n")}`],
  ["no-break spaces", CLEAN.replaceAll(" ", "\u00a0")],
  ["UTF-16", Buffer.from(`\ufeff${CLEAN}`, "utf16le")],
  [
    "comments, bare names and a trailing comma",
    "// lab 1\n{ server: './serve {port}', /* fixed */ serverPort: '5000', }",
  ],
])("battleship.json with %s reads as a clean one", (_, content) => {
  expect(described(content)).toEqual({ ok: true, value: { server: "./serve {port}", serverPort: 5000 } });
});

test.each([
  [Buffer.from('{ "server": "python3 café.py" }', "latin1"), /battleship.json: it is not UTF-8/],
  ['{ "server": "a"\n  "client": "b" }', /battleship.json: invalid character .* at 2:3/],
  ['{ "sever": "a" }', /no field sever; the fields are build, server/],
  ['{ "server": ["python3", "server.py"] }', /server must be a command/],
  ['{ "server": "a", "serverPort": 70000 }', /serverPort must be a port/],
  ['{ "server": "a {prot}" }', /server has {prot}, and can have only {port}, {board}/],
  ['{ "server": ".\\run.bat" }', /server has a control code in it; write a backslash as \\\\/],
  ['{ "server": "a", "board": "../own_board.txt" }', /board must name a file inside/],
  ['{ "server": "a", "board": "/tmp/own_board.txt" }', /board must name a file inside/],
  ['{ "server": "a", "tcpClient": "b" }', /tcpClient plays by itself/],
  ["[]", /must be one object/],
  ["{}", /has no server.py or client.py/],
])("%s is refused with its cause", (content, cause) => {
  expect(described(content).message).toMatch(cause);
});

test("a flag outweighs the file, field by field", () => {
  expect(described(CLEAN, { serverPort: "6000" }).value).toEqual({ server: "./serve {port}", serverPort: 6000 });
});

test("a program is found by its name, unless two could be meant", () => {
  const found = findPrograms(folderOf({ "my server.mjs": "", "Client.js": "", "old_client.js": "" }), {}).value;
  expect(found.server).toMatch(/ .my server.mjs. {port} {board}$/);
  expect(found.client).toMatch(/ Client.js {host} {port} {x} {y}$/);
  expect(findPrograms(folderOf({ "server1.js": "", "server2.js": "" }), {}).message).toMatch(
    /server1.js or server2.js/,
  );
});

test("a missing interpreter is named", () => {
  const folder = folderOf({ "server.py": "" });
  vi.stubEnv("PATH", folder);
  onTestFinished(() => void vi.unstubAllEnvs());
  expect(findPrograms(folder, {}).message).toMatch(/server.py needs python3, which is not on the PATH/);
});

test("a build that fails is refused with its output", async () => {
  expect((await openProject(folderOf({}), { build: "echo missing semicolon&& exit 3" }, 1000)).message).toBe(
    "The build failed with status 3. Its last output:\nmissing semicolon",
  );
});

test("a record that the programs name and the folder lacks can be supplied", () => {
  const [layout] = layoutsOf(folderOf({ "client.py": "open('enemy_board.txt'), open('names.txt')" }));
  expect(drawLayout(withRecord(layout), FLEET).slice(1)).toEqual([["enemy_board.txt", BLANK]]);
});

const rows = (draw) => (board) => board.trim().split("\n").map(draw).join("");

test.each([
  ["CRLF with no last line end", (board) => board.trim().replaceAll("\n", "\r\n")],
  ["commas", rows((row) => `${[...row]}\r\r\n`)],
  ["labels", (board) => `  0 1 2 3 4 5 6 7 8 9\n${rows((row, y) => `${y} ${[...row].join(" ")} \n`)(board)}`],
  [
    "labels from 1, and a frame",
    (board) => `+-----------------------+\n${rows((row, y) => `${y + 1} | ${[...row].join(" ")} |\n`)(board)}`,
  ],
  [
    "a list of lists",
    (board) =>
      JSON.stringify(
        board
          .trim()
          .split("\n")
          .map((row) => [...row]),
      ),
  ],
  ["a title and dots", (board) => `My ships\n\n${board.replaceAll("_", ".")}`],
  ["a byte-order mark", (board) => `\ufeff${board}`],
  ["UTF-16", (board) => Buffer.from(`\ufeff${board}`, "utf16le")],
])("a played board with %s is made fresh in that form", (_, form) => {
  const played = `XXM_______\n${BLANK.slice(11)}`;
  const [layout] = layoutsOf(folderOf({ "my_board.txt": form(played), "enemy.txt": form(played), "notes.txt": "" }));
  const wanted = (board) => (typeof form(board) === "string" ? form(board).replace("\ufeff", "") : board);
  expect(drawLayout(layout, FLEET).map(([name, bytes]) => [name, String(bytes)])).toEqual([
    ["my_board.txt", wanted(boardOf(FLEET))],
    ["enemy.txt", wanted(BLANK)],
  ]);
});
