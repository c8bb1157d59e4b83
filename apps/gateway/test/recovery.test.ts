import { describe, expect, test, vi } from "vitest";
import { FLEET, KEY, notice, raw, rig, SHIPS, studentServer, turn, unusedPort, useClocks, WATER } from "./rig.ts";

const password = `xyzzy?key=${KEY}`;

test("a match that is saved and restored after every event ends the same as an uninterrupted twin", async () => {
  async function play(isInterrupted) {
    let gateway = await rig();
    let ada = await gateway.player("ada", { password });
    const bob = await gateway.seat({ name: "bob" });
    const steps = SHIPS.flatMap((cell, index) => [
      () => ada.move(index === 3 ? { row: -1, col: 0 } : WATER[index]),
      ...(index % 8 === 0 ? [() => bob.say(`line ${index}`)] : []),
      () => bob.fire(cell),
    ]);
    for (const [index, step] of steps.entries()) {
      if (isInterrupted) {
        gateway = await gateway.restart(index % 3 ? "crash" : "cleanly");
        ada = await gateway.player("ada", { password });
      }
      const spectator = await gateway.feed(`?match=${bob.match}&after=${index + 1}`);
      await step();
      await spectator.until(Boolean);
    }
    const { match: _, ...state } = await bob.state();
    return { state, events: (await gateway.events(bob.match)).map(({ match: _id, at: _time, ...event }) => event) };
  }
  const twin = await play(false);
  expect(twin.events.at(-1)).toMatchObject({ winner: 2, reason: "sunk" });
  expect(await play(true)).toEqual(twin);
});

describe.each(["cleanly", "crash"])("after a restart (%s)", (how) => {
  const isCrash = how === "crash";
  const statusOf = (request) =>
    request.then(
      ({ status }) => status,
      () => "no answer",
    );

  test("HTTP seats keep their URLs, ports, wording and place in the queue", async () => {
    const before = await rig();
    const playing = await before.seat({
      vs: "hunt",
      port: true,
      reply: { miss: "reply", hit: "reply", sink: "reply" },
    });
    const waiting = await before.seat({ room: "lab" });
    await playing.fire(WATER[0]);
    const after = await before.restart(how);
    expect(await raw(playing.port, "POST /?x=9&y=9 HTTP/1.1\r\n\r\n")).toMatch(/reply$/);
    expect((await playing.fire(WATER[0])).status).toBe(410);
    const { match } = await after.seat({ room: "lab" });
    expect(await waiting.state()).toMatchObject({ match, player: 1, fleet: FLEET });
  });

  test("a waiting seat is paired, also in a room where a finished match's seats were kept", async () => {
    const before = await rig();
    await (await before.seat({ vs: "random", port: true })).leave();
    await before.seat();
    expect((await (await before.restart(how)).seat()).player).toBe(2);
  });

  test("a match with a keyless TCP player is aborted, with no winner", async () => {
    const before = await rig();
    const ada = await before.player("ada");
    const { match } = await before.seat();
    expect(await ada.next()).toEqual(turn(1));
    const after = await before.restart(how);
    const detail = `The gateway ${isCrash ? "restarted" : "stopped"}, and ada had no key to resume with.`;
    expect(await after.ending(match)).toMatchObject({
      winner: null,
      reason: "aborted",
      detail,
      fleets: [FLEET, FLEET],
    });
    expect(await ada.rest()).toEqual(isCrash ? ["closed"] : [notice(detail), "closed"]);
  });

  test("a shot that had left for a remote board aborts the match, and is not sent again", async () => {
    const before = await rig();
    const student = await studentServer(() => null);
    const shot = statusOf((await before.seat()).fire(WATER[0]));
    const { match } = await before.seat({ name: "bob", server: { port: student.port } });
    await expect.poll(() => student.requests).toHaveLength(1);
    const after = await before.restart(how);
    expect(await after.ending(match)).toMatchObject({
      winner: null,
      reason: "aborted",
      detail: `The gateway ${isCrash ? "restarted" : "stopped"} while a shot was on its way to bob's server.`,
    });
    expect([await shot, student.requests.length]).toEqual([isCrash ? "no answer" : 409, 1]);
  });

  test("a remote board goes on, with the shape that had worked and the hits that it had taken", async () => {
    const before = await rig();
    let hits = 0;
    const student = await studentServer((request) =>
      request.includes("?") ? "" : `HTTP/1.0 200 OK\r\n\r\n${++hits < 17 ? "hit=1" : "you win"}`,
    );
    const [shooter, keeper] = [await before.seat(), await before.seat({ server: { port: student.port } })];
    for (const [index, cell] of SHIPS.slice(0, 16).entries())
      await Promise.all([shooter.fire(cell), keeper.fire(WATER[index])]);
    const after = await before.restart(how);
    await after.http
      .post("/api/seats")
      .send({ server: { port: student.port } })
      .expect(409);
    expect((await shooter.fire(SHIPS[16])).text).toBe("hit=1");
    expect([(await keeper.state()).result.reason, student.requests.length]).toEqual(["sunk", 18]);
  });

  test.each([{}, { vs: "random" }])(
    "a waiting HTTP seat is given up if its room has other rules now (%j)",
    async (bot) => {
      const before = await rig();
      const playing = await before.seat({ room: "lab", vs: "random" });
      const waiting = await before.seat({ room: "lab" });
      const rules = { rows: 15, cols: 15, ships: [5, 4, 3, 3, 2] };
      const after = await before.restart(how, { rooms: [{ name: "lab", rules, ...bot }] });
      await after.http.get(`${waiting.path}state`).expect(404);
      expect((await after.http.get("/api/matches?room=lab")).body.matches).toMatchObject([{ id: playing.match }]);
      expect((await playing.fire(WATER[0])).status).toBe(200);
    },
  );

  test("a finished seat that kept its port has no claim on its server", async () => {
    const before = await rig();
    const server = { port: await unusedPort() };
    await (await before.seat({ server, port: true, vs: "random" })).leave();
    const waiting = await before.seat({ server });
    await before.restart(how);
    expect((await waiting.state()).phase).toBe("waiting");
  });

  test("a walk-up match that can no longer be reached is aborted, not lost", async () => {
    const before = await rig();
    const rival = await before.seat();
    await Promise.all([rival.fire(WATER[0]), before.http.post("/?x=1&y=1")]);
    await before.restart(how, { publicUrl: new URL("https://games.example/") });
    expect((await rival.state()).result).toMatchObject({ winner: null, reason: "aborted" });
  });

  test("the walk-up seat is still at /", async () => {
    const before = await rig();
    await (await before.seat()).say("first");
    const shot = statusOf(before.http.post("/?x=1&y=1"));
    await before.until((seats) => seats[1]?.isHolding);
    await before.http.get("/healthz");
    const after = await before.restart(how);
    expect(await shot).toBe(isCrash ? "no answer" : 503);
    await after.http.get("/state").expect(200, /"player":2/);
  });
});

test("if neither keyed player comes back, nobody wins", async () => {
  const before = await rig();
  const spectator = await before.feed();
  await before.player("ada", { password });
  await before.player("bob", { password });
  const [{ match }] = await spectator.until(Boolean);
  const after = await before.restart("crash", { limits: { resumeMs: 50 } });
  expect(await after.ending(match)).toMatchObject({ winner: null, reason: "aborted" });
});

test("a finished seat is not loaded at start-up, and its URL still answers", async () => {
  const advance = useClocks();
  const before = await rig();
  const seat = await before.seat({ vs: "random" });
  await seat.leave();
  await advance(5000);
  const after = await before.restart();
  expect(after.seats()).toEqual([]);
  expect((await seat.state()).result.reason).toBe("resigned");
});

test("--retain deletes finished matches at that age, and never a live one", async () => {
  const advance = useClocks();
  const { seat, http } = await rig({ retainDays: 1, limits: { turnMs: 2 ** 30 } });
  const [finished, live] = [await seat({ vs: "random" }), await seat({ vs: "random" })];
  await finished.leave();
  // Setting the date spares the gateway's timers from firing all through the day.
  vi.setSystemTime(Date.now() + 86_400_000 - 120_000);
  await advance(120_000 - 1);
  await http.get(`/api/matches/${finished.match}`).expect(200);
  await advance(120_000);
  await http.get(`/api/matches/${finished.match}`).expect(404);
  await http.get(`/api/matches/${live.match}`).expect(200);
});

test("a failed commit answers nobody, and the next start has what was answered", async () => {
  const gateway = await rig();
  const spectator = await gateway.feed();
  const seat = await gateway.seat();
  const ada = await gateway.player("ada", { password });
  expect(await ada.next()).toEqual(turn(1));
  vi.spyOn(gateway.journal, "commit").mockImplementation(() => {
    throw new Error("disk full");
  });
  await expect(seat.fire(SHIPS[0])).rejects.toThrow(/hang up|ECONNRESET/);
  expect((await gateway.failure).message).toMatch(/disk full/);
  expect(await ada.rest()).toEqual(["closed"]);
  expect(await spectator.untilEnded()).toMatchObject([{ type: "started" }]);
  await gateway.restart();
  expect((await seat.fire(SHIPS[0])).text).toBe("hit=1");
});
