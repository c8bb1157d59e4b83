// A 10×10 client that is right, except for what quirks.json asks of it. Usage: client.cjs HOST PORT X Y
// It is started once for every shot, so it is CommonJS, which Node starts faster than a module.
const { once } = require("node:events");
const { appendFileSync, readFileSync, writeFileSync } = require("node:fs");
const { connect } = require("node:net");

const quirks = JSON.parse(readFileSync("quirks.json", "utf8"));
const { words = ["hit=0", "hit=1", "hit=1&sink=#"], client: fault } = quirks;
const [host = "127.0.0.1", port = quirks.port, ...given] = process.argv.slice(2);
const [x, y] =
  given.length > 0
    ? given
    : readFileSync(0, "utf8")
        .split(",")
        .map((number) => number - 1);
if (quirks.log) appendFileSync(quirks.log, `client ${process.pid}\n`);
if (fault === "crashes") throw new Error("no such module: requests");
if (fault === "tires" && readFileSync("opponent_board.txt", "utf8").match(/[XO]/g)?.length > 2) process.exit(3);

function post(to, path, body) {
  const socket = connect(to, host);
  socket.write(`POST ${path} HTTP/1.1\r\nHost: ${host}:${to}\r\nContent-Length: ${body.length}\r\n\r\n${body}`);
  return once(socket, "data").then(([reply]) => socket.destroy() && String(reply));
}

function mark(letter) {
  const rows = readFileSync("opponent_board.txt", "utf8").split("\n");
  rows[y] = [...rows[y]].with(x, letter).join("");
  writeFileSync("opponent_board.txt", rows.join("\n"));
}

async function fire() {
  if (fault === "knocks-first") await connect(port, host).end().toArray();
  const reply = await (quirks.inPath ? post(port, `/fire/${x}/${y}`, "") : post(port, "/", `x=${x}&y=${y}`));
  const body = reply.split("\r\n\r\n")[1];
  const known = ["miss", "hit", "sink"].find((_, index) =>
    new RegExp(`^${words[index].replace("#", "[CBRSD]").replace("@", `x=${x}&y=${y}`)}$`).test(body),
  );
  if (!known) throw new Error(`what does ${body} mean?`);

  const shows = {
    "says-noisily": () => console.log(`${process.pid}\n${known}`),
    "marks-alike": () => console.log(known, mark("X")),
    "loses-sinks": () => console.log(known, known === "sink" || mark(known === "miss" ? "O" : "X")),
    "tells-its-server": () => console.log("Sent.") ?? post(readFileSync("port", "utf8"), "/result", known),
    exits: () => process.exit(known === "miss" ? 1 : 0),
    repeats: () => console.log(body),
  };
  await (shows[fault] ?? (() => console.log(`It was a ${known}.`) ?? mark(known === "miss" ? "O" : "X")))();
  if (quirks.log) appendFileSync(quirks.log, `result ${x} ${y} ${known}\n`);
  if (fault === "never-exits") setInterval(() => process.stdout.write("Again? ".repeat(1000)), 1);
}

if (fault === "hangs") setInterval(() => {}, 1000);
else fire();
