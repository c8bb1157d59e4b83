// A 10×10 server that is right, except for what quirks.json asks of it. Usage: server.cjs PORT BOARD
const { appendFileSync, readFileSync, writeFileSync } = require("node:fs");
const { createServer } = require("node:net");

const quirks = JSON.parse(readFileSync("quirks.json", "utf8"));
const { words = ["hit=0", "hit=1", "hit=1&sink=#"], server: fault } = quirks;
const [port, file] = process.argv.slice(2);
if (quirks.log) appendFileSync(quirks.log, `server ${process.pid}\n`);
if (fault === "crashes") throw new Error("no such module: flask");
if (quirks.deals) writeFileSync(file, quirks.deals);
const lines = readFileSync(quirks.reads ?? file, "utf8")
  .trim()
  .split(/\r?\n/);
const grid = lines.map((line) => line.split(quirks.separator ?? ""));
let shots = 0;
let results = "";

function answer(request) {
  if (request.startsWith("GET /opponent_board.html")) return `<p>${results}`;
  if (request.startsWith("POST /result")) {
    results += request.split("\r\n\r\n")[1];
    return "";
  }
  const [x, y] = /(\d)(?:&y=|\/)(\d)(?!\.)/.exec(request).slice(1);
  const [row, col] = quirks.xIsRow ? [x, y] : [y, x];
  const ship = grid[row][col];
  grid[row][col] = "X";
  if (++shots === quirks.diesAt) throw new Error("list index out of range");
  const isSunk = ship !== quirks.neverSinks && !grid.flat().includes(ship);
  if (quirks.lastWord && !/[CBRSD]/.test(grid.join())) return quirks.lastWord;
  const word = ship === "_" || fault === "always-misses" ? words[0] : words[isSunk ? 2 : 1];
  return word.replace("#", ship).replace("@", `x=${x}&y=${y}`);
}

const server = createServer((socket) => {
  socket.on("error", () => {});
  if (fault === "never-answers") return;
  socket.once("data", (request) =>
    socket[fault === "stays-open" ? "write" : "end"](
      `HTTP/1.0 200 OK\r\nDate: ${performance.now()}\r\n\r\n${answer(String(request))}`,
    ),
  );
});
if (fault === "never-listens") setInterval(() => {}, 1000);
else server.listen(quirks.port ?? port, "127.0.0.1");
writeFileSync("port", `${port}`);
