import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { drawGrid } from "@battleship/boards";
import { CLASSIC, checkTarget, landShot, makeBoard, randomFleet, seededRandom } from "@battleship/core";
import { makeResult, parseShot, splitMessage } from "@battleship/http/wire";
import { expect, test } from "vitest";
import { scratch, studentServer } from "../../../apps/gateway/test/rig.ts";
import { checked, faultIn, untested } from "./outcome.ts";

const FLEET = randomFleet(CLASSIC, seededRandom(9));
const framed = (status, body) => `HTTP/1.0 ${status} Whatever\r\nContent-Length: ${body.length}\r\n\r\n${body}`;

/** Checks a server that is right, except for what `quirks` asks of it. */
async function run(quirks) {
  const { read = parseShot, word = makeResult, frame = framed, statuses = {}, turn = (cell) => cell } = quirks;
  const board = makeBoard(CLASSIC);
  const student = await studentServer((request) => {
    const { startLine, body } = splitMessage(request);
    const target = startLine.split(" ")[1];
    if (target.endsWith(".html"))
      return target === quirks.missingPage ? frame(404, "") : frame(200, drawGrid(board, FLEET));
    const shot = read(target.split("?")[1] ?? "", body);
    const refusal = shot.ok ? checkTarget(board, turn(shot.value)) : shot;
    if (refusal && refusal.code === quirks.diesOn) return student.server.close() && "";
    if (refusal) return frame({ "bad-shot": 400, "off-board": 404, repeated: 410, ...statuses }[refusal.code], "no");
    const landed = landShot(board, FLEET, turn(shot.value));
    if (board.hitsLeft === 0) student.server.close();
    return frame(200, word(landed, undefined, board));
  });
  const path = join(scratch(), "board.txt");
  writeFileSync(path, drawGrid(makeBoard(CLASSIC), FLEET));
  return checked("http-server", student.port, { board: path });
}

const FAULTS = [
  ["request", { read: (_, body) => parseShot("", body.startsWith("{") ? body : "") }, /fresh board.*--fire json/],
  [
    "reply-http",
    { frame: (status, body) => `HTTP/1.0 ${status} Whatever\r\nServer: mine\r\n${body}` },
    /join --board .+ --server \d+$/,
  ],
  ["reply-format", { word: (shot) => makeResult(shot).replace("hit=0", "miss=1") }, /join --board .+ --server \d+$/],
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

test("every case has a fault below", () => expect(untested("http-server", FAULTS)).toEqual([]));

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
  expect(report).toMatchObject({ failed: ["off-board"], notRun: ["malformed", "query-form", "body-form", "last-hit"] });
  expect(report.remarks.at(-1)).toMatch(/died on the case off-board/);
});
