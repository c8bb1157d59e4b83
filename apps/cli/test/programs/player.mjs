// A CSE 132 client that sweeps the board. Usage: player.mjs NAME HOST PORT [never-exits | stalls | quits]
import { connect } from "node:net";

const [name, host, port, fault] = process.argv.slice(2);
const socket = connect(port, host);
const chunks = socket[Symbol.asyncIterator]();
let unread = Buffer.alloc(0);

async function bytes(count) {
  while (unread.length < count) unread = Buffer.concat([unread, (await chunks.next()).value]);
  const taken = unread.subarray(0, count);
  unread = unread.subarray(count);
  return taken;
}
const string = async () => String(await bytes((await bytes(2)).readUInt16BE()));
const utf = (words) => [0, Buffer.byteLength(words), ...Buffer.from(words)];
const send = (...parts) => socket.write(Buffer.from(parts.flat()));

send(utf(name), utf("xyzzy"), 1);
await string();
const [me] = await bytes(1);
await string();
const ships = await bytes((await bytes(5))[4]);
for (const row of ships.keys()) send(0, 0, row, 0, 0);
await string();
for (let shots = 0, isOver = false; !isOver; ) {
  const tag = await string();
  if (tag === "broadcast") console.log(await string(), await string());
  else if (tag === "PlayerFires")
    isOver = [await bytes(5), await string(), await string(), await string()][3] === "win";
  else if ((await bytes(1))[0] !== me) continue;
  else if (shots === 2 && fault === "quits") throw new Error("out of ideas");
  else if (shots < 2 || fault !== "stalls") send(utf("move"), 0, Math.floor(shots / 10), 0, shots++ % 10);
}
if (fault === "never-exits") setInterval(() => {}, 1000);
else process.exit();
