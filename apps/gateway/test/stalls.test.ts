import { once } from "node:events";
import { connect } from "node:net";
import { text } from "node:stream/consumers";
import { setImmediate as afterReading } from "node:timers/promises";
import { makeHello, makePlacement, parseWelcome } from "@battleship/tcp/wire";
import { expect, test } from "vitest";
import { FLEET, isAway, KEY, rig, SHIPS, studentServer, tcpClient, WATER } from "./rig.ts";

const LIMIT_MS = 2000;

test("what came in time counts, even if the gateway stood still until past every deadline", async () => {
  const clocks = ["helloMs", "placementMs", "turnMs", "resumeMs", "remoteReplyMs", "idleSeatMs"];
  const gateway = await rig({ limits: Object.fromEntries(clocks.map((clock) => [clock, LIMIT_MS])) });
  const opened = (port) =>
    new Promise((resolve) => {
      const socket = connect(port, "127.0.0.1", () => resolve(socket));
    });

  const greeter = tcpClient(gateway.tcpPort);
  const placer = await gateway.hello("placer", { password: "xyzzy?room=placing" });
  const mover = await gateway.player("mover", { password: "xyzzy?vs=random" });
  const password = `xyzzy?room=resuming&key=${KEY}`;
  const [dropper, patient] = [await gateway.player("keyed", { password }), await gateway.seat({ room: "resuming" })];
  dropper.move(WATER[0]);
  await patient.fire(WATER[0]);
  dropper.socket.destroy();
  await gateway.until(isAway);
  const returner = await gateway.hello("keyed", { password });
  const [onMain, onPort] = [await gateway.seat({ vs: "random" }), await gateway.seat({ vs: "random", port: true })];
  const idler = await gateway.seat({ room: "idling" });
  const [main, port, poll] = await Promise.all([gateway.httpPort, onPort.port, gateway.httpPort].map(opened));
  const student = await studentServer(() => null);
  const called = once(student.server, "connection");
  const remoteShot = (await gateway.seat({ room: "remote" })).fire(SHIPS[0]);
  await gateway.seat({ room: "remote", server: { port: student.port } });
  const [call] = await called;

  // All of these reach the gateway's sockets now, and its timers will run before it reads them.
  await afterReading();
  greeter.send(makeHello({ name: "greeter", password: "xyzzy?room=greeting", role: "player" }));
  placer.send(makePlacement(FLEET));
  mover.move(WATER[0]);
  returner.send(makePlacement(FLEET));
  returner.move(WATER[1]);
  main.write(`POST ${onMain.path}?x=1&y=1 HTTP/1.0\r\n\r\n`);
  port.write("POST /?x=1&y=1 HTTP/1.0\r\n\r\n");
  poll.write(`GET ${idler.path}state HTTP/1.0\r\n\r\n`);
  call.end("HTTP/1.0 200 OK\r\n\r\nhit=1");
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, LIMIT_MS + 300);

  const lastOf = async (client, isIt) => (await client.until(isIt)).at(-1).tag;
  expect({
    hello: (await greeter.read(parseWelcome)).tag,
    placement: await lastOf(placer, ({ tag }) => tag !== "config"),
    turn: await lastOf(mover, ({ tag }) => tag !== "PlayerTurn"),
    resume: await lastOf(returner, ({ col }) => col === WATER[1].col),
    requests: (await Promise.all([main, port, poll].map(text))).map((reply) => reply.slice(9, 12)),
    remote: (await remoteShot).text,
  }).toEqual({
    hello: "welcome",
    placement: "ok",
    turn: "PlayerFires",
    resume: "PlayerFires",
    requests: ["200", "200", "200"],
    remote: "hit=1",
  });
});
