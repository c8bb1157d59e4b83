import { connect } from "node:net";
import { expect, test } from "vitest";
import { rig, turn, useClocks, WATER } from "./rig.ts";

test("an attended seat is paired only while it waits for news or holds a shot", async () => {
  const gateway = await rig();
  const [poller, shooter] = [await gateway.seat({ attended: true }), await gateway.seat({ attended: true })];
  const first = await gateway.seat();
  expect([first.match, (await poller.state()).phase]).toEqual([undefined, "waiting"]);
  expect((await gateway.http.get(`${poller.path}state?wait=60`)).body).toMatchObject({ phase: "playing", player: 1 });
  await gateway.seat();
  expect((await shooter.fire(WATER[0])).status).toBe(200);
});

test.each([
  ["GET", "state?wait=60", "destroy"],
  ["GET", "state?wait=60", "end"],
  ["POST", "?x=1&y=1", "destroy"],
])("nobody is paired with one whose %s %s was hung up by %s", async (method, target, how) => {
  const gateway = await rig();
  const gone = await gateway.seat({ attended: true });
  const socket = connect(gateway.httpPort, "127.0.0.1").resume();
  socket.write(`${method} ${gone.path}${target} HTTP/1.1\r\n\r\n`);
  await gone.state();
  socket[how]();
  await gone.state();
  expect((await gateway.seat()).match).toBeUndefined();
});

test("vs pairs an attended seat at once", async () => {
  expect((await (await rig()).seat({ attended: true, vs: "random" })).player).toBe(1);
});

test("seats of one group never meet, whatever their protocols, and both settings outlast a restart", async () => {
  const before = await rig();
  await before.seat({ attended: true });
  const mine = await before.seat({ group: "run 1" });
  const gateway = await before.restart("crash");
  const alsoMine = await gateway.player("also mine", { password: "xyzzy?group=run+1" });
  expect((await mine.state()).phase).toBe("waiting");
  const theirs = [await gateway.seat({ group: "run 2" }), await gateway.seat({ group: "run 2" })];
  expect((await mine.state()).match).toBe(theirs[0].match);
  expect(await alsoMine.next()).toEqual(turn(expect.any(Number)));
});

test("a seat's state has the turn's clock, which a shot renews and chat does not", async () => {
  const advance = useClocks();
  const { seat } = await rig({ limits: { turnMs: 60_000 } });
  const ada = await seat();
  expect(await ada.state()).toMatchObject({ turnSeconds: null, turnLeftMs: null });
  const bob = await seat();
  await advance(20_000);
  await bob.say("well?");
  expect(await bob.state()).toMatchObject({ turnSeconds: 60, turnLeftMs: 40_000 });
  await ada.fire(WATER[0]);
  expect(await bob.state()).toMatchObject({ turnLeftMs: 60_000 });
});
