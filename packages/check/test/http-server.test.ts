import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { drawGrid } from "@battleship/boards";
import { CLASSIC, checkTarget, landShot, makeBoard, randomFleet, seededRandom } from "@battleship/core";
import { makeResult, parseShot, splitMessage } from "@battleship/http/wire";
import { expect, test } from "vitest";
import { scratch, studentServer } from "../../../apps/gateway/test/rig.ts";
import { framingFault } from "../src/http/framing.ts";
import { checked, faultIn, untested } from "./outcome.ts";

const FLEET = randomFleet(CLASSIC, seededRandom(9));
const framed = (status, body) => `HTTP/1.0 ${status} Whatever\r\nContent-Length: ${body.length}\r\n\r\n${body}`;

/** Checks a server that is right, except for what `quirks` asks of it. */
async function run(quirks) {
  const { read = parseShot, word = makeResult, frame = framed, statuses = {}, turn = (cell) => cell } = quirks;
  const board = makeBoard(CLASSIC);
  const path = join(scratch(), "board.txt");
  writeFileSync(path, drawGrid(board, FLEET));
  const student = await studentServer((request) => {
    const { startLine, body } = splitMessage(request);
    const target = startLine.split(" ")[1];
    if (target.endsWith(".html"))
      return target === quirks.missingPage
        ? frame(404, "")
        : frame(200, drawGrid(target.includes("own") ? board : makeBoard(CLASSIC), FLEET));
    const shot = read(target.split("?")[1] ?? "", body);
    const refusal = shot.ok ? checkTarget(board, turn(shot.value)) : shot;
    if (refusal && refusal.code === quirks.diesOn) return student.server.close() && "";
    if (refusal) return frame({ "bad-shot": 400, "off-board": 404, repeated: 410, ...statuses }[refusal.code], "no");
    const landed = landShot(board, FLEET, turn(shot.value));
    writeFileSync(path, drawGrid(board, FLEET));
    if (board.hitsLeft === 0) student.server.close();
    return frame(200, word(landed, undefined, board));
  });
  const { noted, ...report } = await checked("http-server", student.port, { board: path });
  // These servers listen on loopback, which for one that is started by hand is a note.
  return { ...report, noted: noted.slice(noted.indexOf("reachable") + 1) };
}

const FAULTS = [
  ["request", { read: (_, body) => parseShot("", body.startsWith("{") ? body : "") }, /fresh board.*--fire json/],
  [
    "reply-http",
    { frame: (status, body) => `HTTP/1.0 ${status} Whatever\r\nServer: mine\r\n${body}` },
    /join --board .+ --server \d+ --fire body$/,
  ],
  [
    "reply-format",
    { word: (shot) => makeResult(shot).replace("hit=0", "miss=1") },
    /join --board .+ --server \d+ --fire body$/,
  ],
  ["miss", { word: (shot) => makeResult(shot).replace("hit=0", "hit=1") }],
  ["hit", { word: (shot) => (shot.result === "hit" ? "hit=0" : makeResult(shot)) }],
  ["sink", { word: (shot) => makeResult({ ...shot, ship: undefined }) }, /join --board .+ --server/],
  ["sink", { word: (shot) => makeResult(shot).replace("=R", "=C") }],
  ["own-page", { missingPage: "/own_board.html" }],
  ["opponent-page", { missingPage: "/opponent_board.html" }],
  ["repeat", { statuses: { repeated: 400 } }],
  ["off-board", { statuses: { "off-board": 400 } }],
  ["malformed", { statuses: { "bad-shot": 500 } }],
  ["query-form", { read: (_, body) => parseShot("", body) }],
  ["body-form", { read: (query) => parseShot(query, "") }],
  ["last-hit", { word: (shot, _, board) => (board.hitsLeft === 0 ? "you win" : makeResult(shot)) }],
];

test("every case has a fault below, but for those that need the server to be started for it", () =>
  expect(untested("http-server", FAULTS)).toEqual(["port", "reachable", "board", "own-file"]));

test.each([
  ["HTTP/1.0 200 OK\r\nServer: a\r\nHTTP/1.0 200 OK\r\n\r\nhit=0", /second status line/],
  ["HTTP/1.0 200 OK\r\nContent type: text\r\n\r\nhit=0", /"Content type: text" is not a header/],
  ["HTTP/1.0 200 OK\r\nServer: a\r\nhit=0", /no blank line/],
])("the fault in %j is named", (reply, fault) => expect(framingFault(reply, "reply")).toMatch(fault));

test.for(FAULTS)("a server with just one fault is caught by %s (%#)", async ([name, quirks, advice]) => {
  const report = await run(quirks);
  expect(report).toMatchObject(faultIn("http-server", name));
  if (advice) expect(report.remarks.at(-1)).toMatch(advice);
});

test.each([
  ["column", {}],
  ["row", { turn: ({ row, col }) => ({ row: col, col: row }) }],
])("a right server that stops when it is beaten passes with x as the %s", async (axis, quirks) => {
  expect(await run(quirks)).toMatchObject({
    outcome: "conforms",
    noted: [],
    notRun: [],
    remarks: [`The server reads x as the ${axis}.`],
  });
});

test("a server that dies is told on which case, and the rest is not run", async () => {
  const report = await run({ diesOn: "off-board" });
  expect(report).toMatchObject({ failed: ["off-board"], notRun: ["malformed", "last-hit"] });
  expect(report.remarks.at(-1)).toMatch(/died on the case off-board/);
});
