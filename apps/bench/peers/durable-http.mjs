// The durable floor: bare node:http with no state, whose answers wait for one synced append a turn of the loop.
import { fsyncSync, openSync, writeSync } from "node:fs";
import { createServer } from "node:http";
import { announce, answer } from "./referee.mjs";

const log = openSync("log", "a");
let waiting = [];

function commit() {
  const batch = waiting;
  waiting = [];
  writeSync(log, batch.map(({ url }) => url).join());
  fsyncSync(log);
  for (const { response, result } of batch) response.writeHead(200, { "Content-Length": 5 }).end(result);
}

const server = createServer(({ url }, response) => {
  const query = new URLSearchParams(url.slice(2));
  const result = answer(Number(query.get("x")), Number(query.get("y")));
  if (waiting.push({ url, response, result }) === 1) setImmediate(commit);
});
server.listen(0, "127.0.0.1", 4096, () => announce(server.address().port));
