// A 10×10 server that is right, except for one fault. Usage: server.cjs PORT BOARD [FAULT]
const { existsSync, readFileSync, writeFileSync } = require("node:fs");
const { createServer } = require("node:net");

const [port, file, fault = existsSync("fault") && readFileSync("fault", "utf8")] = process.argv.slice(2);
const when = (name, wrong, right) => (fault === name ? wrong : right);
const BLANK = "__________\n".repeat(10);
const OWN_FLEET = `CCCCC_____\nBBBB______\nRRR_______\nSSS_______\nDD________\n${BLANK.slice(55)}`;

if (fault === "board") writeFileSync(file, OWN_FLEET);
const grid = readFileSync(file, "utf8")
  .trim()
  .split("\n")
  .map((row) => [...row]);
const draw = () => grid.map((row) => `${row.join("")}\n`).join("");
const untouched = draw();

function page(path) {
  if (path === "/own_board.html")
    return when("own-page", untouched, when("scripted", "<script src=a.js></script>", draw()));
  const record = existsSync("opponent_board.txt") ? readFileSync("opponent_board.txt", "utf8") : BLANK;
  return { "opponent-page": "<h1>TODO</h1>", "mirror-page": draw(), "frozen-page": BLANK }[fault] ?? record;
}

function fire(form) {
  const [x, y] = ["x", "y"].map((name) => new URLSearchParams(form).get(name) ?? "");
  if (![x, y].every((number) => /^-?\d+$/.test(number))) return [400];
  const ship = grid[y]?.[x];
  if (!ship && fault === "dies-off-board") throw new Error("list index out of range");
  if (!ship) return [404];
  if ("XO".includes(ship) || (fault === "one-shot" && draw() !== untouched)) return [410];
  grid[y][x] = ship === "_" ? "O" : "X";
  if (fault !== "own-file") writeFileSync(file, draw());
  const words = when("own-words", ["splash", "bang", `glug ${ship}`], ["hit=0", "hit=1", `hit=1&sink=${ship}`]);
  return [200, words[ship === "_" ? 0 : draw().includes(ship) ? 1 : 2]];
}

function answer(request) {
  const [method, target] = request.split(" ");
  const [query, body] = [target.split("?")[1], request.split("\r\n\r\n")[1]];
  if (method === "GET") return [200, `<pre>${page(target)}</pre>`];
  if (fault === "empty-200" && !query) return [200];
  if (fault === "fires-twice" && query && body) fire(query);
  return fire(query || body);
}

const server = createServer((socket) =>
  socket
    .on("error", () => {})
    .once("data", (request) => {
      const [status, body = ""] = answer(String(request));
      const header = when("bytes-header", "b'Content-type': b'text/html'", "Content-Type: text/html");
      socket.end(`HTTP/1.0 ${status} Whatever\r\n${header}\r\n\r\n${body}`);
    }),
);
server.listen(/^port \d+/.test(fault) ? fault.slice(5) : when("port", 0, port), when("reachable", "127.0.0.1"));
if (fault === "needs-a-record") readFileSync("opponent_board.txt");
