// A client of either protocol that is right, except for one fault. Usage: client.cjs PROTOCOL FAULT PORT [X Y]
const { readFileSync, writeFileSync } = require("node:fs");
const { connect } = require("node:net");

const [protocol, fault, port, x, y] = process.argv.slice(2);
const socket = connect({ port: Number(port), host: "127.0.0.1", noDelay: true });
const when = (name, wrong, right) => (fault === name ? wrong : right);

async function http() {
  const form = when("coordinates", `x=${y}&y=${x}`, `x=${x}&y=${y}`);
  const [query, body] = when("query-only", [`?${form}`, ""], ["", form]);
  const line = `${when("method", "GET", "POST")} ${when("path", "/fire", "/")}${query} HTTP/1.1`;
  socket.write(`${line}\r\nContent-Length: ${body.length}\r\n${when("request-http", "", "\r\n")}${body}`);
  const reply = String(await socket.toArray()).split("\r\n\r\n")[1];
  if (fault === "asks-for-a-page")
    await connect(port, "127.0.0.1").end("GET /opponent_board.html HTTP/1.1\r\n\r\n").toArray();
  if (fault === "reads-result" && !/sink=/.test(reply)) throw new Error("there is no sink field");
  const isHit = when("records-sink", /^hit=1$/, when("as-printed", /^hit=1($|\\&)/, /^hit=1/)).test(reply);
  if (!/^hit=/.test(reply) && fault !== "refusal") return;
  if (fault === "needs-its-record") readFileSync("opponent_board.txt");
  console.log(isHit ? "Boom." : "Splash.");
  const file = when("other-file", "enemy.csv", "opponent_board.txt");
  if (fault !== "records-result") writeFileSync(file, record(isHit ? "X" : "O"));
  if (fault === "crashes-last") throw new Error("res is not defined");
}

function record(mark) {
  if (fault === "keeps-a-list") return `${x} ${y} ${mark}`;
  const grid = Array.from({ length: 10 }, () => Array(10).fill("_"));
  const shift = when("counts-from-1", 1, 0);
  grid[y - shift][x - shift] = mark;
  return grid.map((cells) => `${cells.join("")}\n`).join("");
}

function tcp() {
  const short = (value) => [value >> 8, value & 255];
  const utf = (text) => [...short(text.length), ...Buffer.from(text)];
  const send = (...parts) => socket.write(Buffer.from(parts.flat(9)));
  let shots = 0;
  function move() {
    const cell = when("fresh-cells", 0, shots++);
    const number = (value) => when("move", [0, 0, ...short(value)], short(value));
    send(utf("move"), number(1 + (cell >> 3)), number(1 + (cell & 7)));
  }

  send(when("hello", [...Buffer.from("student\n")], utf("student")), utf(when("password", "plugh", "xyzzy")), 1);
  let input = "";
  socket.on("data", (chunk) => {
    const text = chunk.toString("latin1");
    if (
      when("split-writes", chunk.length === 1) ||
      when("broadcast", /broadcast/.test(text)) ||
      when("non-ascii", /\xc3/.test(text))
    )
      process.exit(1);
    input = (input + text).replaceAll(/config.{10}|PlayerTurn./gs, (message) => {
      if (message.startsWith("config"))
        send([0, 1, 2, 3, 4].map((row) => [0, when("placement", [short(15), short(row)], [short(row), short(15)])]));
      else if (message.endsWith("\x02") || fault === "waits-for-turn") move();
      return "";
    });
  });
}

({ http, tcp })[protocol]();
