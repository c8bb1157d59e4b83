import { once } from "node:events";
import { makeHello, makePlacement, parseWelcome } from "@battleship/tcp/wire";
import { describe, expect, test } from "vitest";
import { FLEET, heard, isAway, KEY, notice, raw, rig, tcpClient, turn, useClocks, WATER } from "./rig.ts";

const MINUTE = 60_000;

describe("clocks: met just below, refused at the limit", () => {
  test.each([
    [9999, "welcome"],
    [10_000, "bye"],
  ])("a hello after %i ms gets %s", async (ms, tag) => {
    const advance = useClocks();
    const gateway = await rig();
    const client = tcpClient(gateway.tcpPort);
    await gateway.hello("later, so the first has been accepted");
    await advance(ms);
    client.send(makeHello({ name: "a", password: "xyzzy", role: "player" }));
    expect((await client.read(parseWelcome)).tag).toBe(tag);
  });

  test("request headers that never end get 408 on both kinds of port", async () => {
    const gateway = await rig({ limits: { helloMs: 200 } });
    for (const port of [gateway.httpPort, (await gateway.seat({ port: true })).port]) {
      for (const request of ["POST / HT", ""]) expect(await raw(port, request)).toMatch(/^HTTP\/1.1 408/);
    }
  });

  test.each([
    [119_999, "ok"],
    [120_000, "bye"],
  ])("a placement after %i ms gets %s", async (ms, tag) => {
    const advance = useClocks();
    const client = await (await rig()).hello("ada");
    await client.next();
    await advance(ms);
    client.send(makePlacement(FLEET));
    expect(await client.next()).toEqual({ tag });
  });

  test("each turn has 300 s, which chat does not renew", async () => {
    const advance = useClocks();
    const gateway = await rig();
    const [ada, bob] = [await gateway.seat(), await gateway.seat()];
    await advance(299_999);
    expect((await ada.fire(WATER[0])).status).toBe(200);
    await advance(299_999);
    await bob.say("thinking").expect(204);
    expect((await bob.state()).phase).toBe("playing");
    await advance(1);
    expect((await bob.state()).result).toMatchObject({ winner: 1, reason: "timeout" });
  });

  test("a shot waits one turn's time for an opponent", async () => {
    const advance = useClocks();
    const gateway = await rig();
    const seat = await gateway.seat();
    const shot = seat.fire(WATER[0]);
    await gateway.until(([only]) => only.isHolding);
    await advance(299_999);
    expect((await seat.state()).held).toBe(true);
    await advance(1);
    expect(await shot).toMatchObject({ status: 409, text: expect.stringMatching(/no opponent came/) });
  });

  test.each([
    [59_999, "playing"],
    [60_000, "ended"],
  ])("%i ms after a keyed player left, the match is %s", async (ms, phase) => {
    const advance = useClocks();
    const gateway = await rig();
    const ada = await gateway.player("ada", { password: `xyzzy?key=${KEY}` });
    const seat = await gateway.seat();
    ada.socket.destroy();
    await gateway.until(isAway);
    await advance(ms);
    expect((await seat.state()).phase).toBe(phase);
  });

  test("a TCP player's early move waits for an opponent however long that takes", async () => {
    const advance = useClocks();
    const gateway = await rig();
    const ada = await gateway.player("ada");
    ada.move(WATER[0]);
    await gateway.until(([only]) => only.isHolding);
    await advance(60 * MINUTE);
    expect((await (await gateway.seat()).state()).shots.own).toMatchObject([WATER[0]]);
  });

  test("a waiting seat lasts 10 minutes from its last request", async () => {
    const advance = useClocks();
    const { seat, http } = await rig();
    const { path } = await seat();
    for (const [ms, status] of [
      [10 * MINUTE - 1, 200],
      [10 * MINUTE - 1, 200],
      [10 * MINUTE, 404],
    ]) {
      await advance(ms);
      await http.get(`${path}state`).expect(status);
    }
  });

  test("a seat port closes 10 minutes after the end", async () => {
    const advance = useClocks();
    const seat = await (await rig()).seat({ port: true, vs: "random" });
    await seat.leave();
    await advance(5000);
    await advance(10 * MINUTE - 5001);
    expect(await raw(seat.port, "POST /?x=1&y=1 HTTP/1.1\r\n\r\n")).toMatch(/^HTTP\/1.1 409/);
    await advance(1);
    await expect(raw(seat.port, "")).rejects.toThrow(/ECONNREFUSED/);
  });

  test("the walk-up seat is freed after an idle hour", async () => {
    const advance = useClocks();
    const { http, seat } = await rig();
    const opponent = await seat();
    const shot = http.post("/?x=1&y=1").then(({ status }) => status);
    await http.get(`${opponent.path}state?wait=60`);
    await opponent.leave();
    expect(await shot).toBe(409);
    await advance(5000);
    for (const [ms, status] of [
      [60 * MINUTE - 1, 200],
      [60 * MINUTE, 404],
    ]) {
      await advance(ms);
      await http.get("/state").expect(status);
    }
  });

  test("a spectator is pinged every 15 s, and dropped if it does not answer", async () => {
    const advance = useClocks();
    const { feed, http } = await rig();
    const [alive, dead] = [await feed(), await feed("", { autoPong: false })];
    await Promise.all([once(alive.socket, "ping"), advance(15_000)]);
    alive.socket.ping();
    await once(alive.socket, "pong");
    await advance(14_999);
    await http.get("/metrics").expect(/protocol="feed"} 2/);
    await advance(1);
    expect(await dead.closed).toBe(1006);
    await http.get("/metrics").expect(/protocol="feed"} 1/);
  });
});

describe("sizes and rates", () => {
  test.each([
    ["é".repeat(128), 201, "welcome"],
    [`${"é".repeat(128)}x`, 400, "bye"],
  ])("names and rooms of 256 bytes, and of 257 (%#)", async (text, status, tag) => {
    const { http, hello } = await rig();
    for (const field of ["name", "room"])
      await http
        .post("/api/seats")
        .send({ [field]: text })
        .expect(status);
    for (const role of ["player", "observer"]) {
      expect((await hello(text, { role })).welcome.tag).toBe(tag);
      expect((await hello("a", { role, password: `xyzzy?room=${encodeURIComponent(text)}` })).welcome.tag).toBe(tag);
    }
  });

  test.each([
    [16_384, 200],
    [16_385, 413],
  ])("a body of %i bytes gets %i", async (size, status) => {
    const { http, seat } = await rig();
    const body = "x=1&y=1&pad=".padEnd(size, "p");
    await http
      .post((await seat({ vs: "random" })).path)
      .send(body)
      .expect(status);
    const { port } = await seat({ vs: "random", port: true });
    expect(await raw(port, `POST / HTTP/1.1\r\nContent-Length: ${size}\r\n\r\n${body}`)).toMatch(`HTTP/1.1 ${status}`);
  });

  test.each([
    [1024, "pong"],
    [1025, "close"],
  ])("a feed message of %i bytes is followed by %s", async (size, event) => {
    const { socket } = await (await rig()).feed();
    socket.send("x".repeat(size));
    socket.ping();
    expect(await Promise.race(["pong", "close"].map((name) => once(socket, name).then(() => name)))).toBe(event);
  });

  test("chat has a burst of 200, then 20 a second", async () => {
    const advance = useClocks();
    const ada = await (await rig()).player("ada", { password: "xyzzy?vs=random" });
    expect(await ada.next()).toEqual(turn(1));
    for (const allowed of [200, 20]) {
      for (let line = 0; line < allowed + 5; line++) ada.say("hi");
      expect(await ada.until(({ from }) => from !== "ada")).toEqual([
        ...Array(allowed).fill(heard("ada", "hi")),
        notice(/burst of 200/),
      ]);
      await advance(1000);
    }
  });

  test.each([false, true])(
    "observers share one burst (in a match: %s), which leaves a player's alone",
    async (isPlaying) => {
      useClocks();
      const gateway = await rig();
      const [first, second] = [
        await gateway.hello("a", { role: "observer" }),
        await gateway.hello("b", { role: "observer" }),
      ];
      const seat = await gateway.seat({ vs: isPlaying ? "random" : undefined });
      for (let line = 1; line <= 200; line++) first.say(`${line}`);
      await second.until(({ text }) => text === "200");
      second.say("201");
      expect(await second.next()).toEqual(notice(/burst of 200/));
      await seat.say("mine").expect(204);
    },
  );

  test.each([
    [1001, 1001],
    [1002, 0],
  ])("%i pipelined requests get %i answers", async (requests, answers) => {
    const gateway = await rig();
    const { path } = await gateway.seat({ vs: "random" });
    // The first waits for the journal, so all the others queue behind it.
    const batch = `POST ${path}?x=1&y=1 HTTP/1.1\r\n\r\n${"GET /healthz HTTP/1.1\r\n\r\n".repeat(requests - 2)}GET /healthz HTTP/1.0\r\n\r\n`;
    expect((await raw(gateway.httpPort, batch).catch(() => "")).split("HTTP/1.1 200")).toHaveLength(answers + 1);
  });

  test("chat has 320 KiB a player, and as much for the observers of one address", async () => {
    const gateway = await rig();
    const observers = [
      await gateway.hello("eye", { role: "observer" }),
      await gateway.hello("eye", { role: "observer" }),
    ];
    const ada = await gateway.player("ada");
    const bob = await gateway.seat();
    const stored = (text) => 80 + JSON.stringify({ from: "ada", text }).length;
    for (const [speaker, last] of [[ada, ada], observers]) {
      const mark = speaker === ada ? "!" : "?";
      for (let line = 0; line < 4; line++) speaker.say("x".repeat(65_535));
      speaker.say(mark.repeat(320 * 1024 - 4 * stored("x".repeat(65_535)) - stored("")));
      await last.until(({ text }) => text?.startsWith(mark));
      last.say("");
      expect(await last.next()).toEqual(notice(/327680 bytes/));
    }
    await bob.say("mine is untouched").expect(204);
  });

  test("chat is counted as it is stored, where a control character takes six bytes", async () => {
    const ada = await (await rig()).player("ada", { password: "xyzzy?vs=random" });
    for (const size of [50_000, 5000]) ada.say("\x01".repeat(size));
    expect(await ada.until(({ from }) => from?.includes("gateway"))).toEqual([
      turn(1),
      heard("ada", "\x01".repeat(50_000)),
      notice(/as it is stored/),
    ]);
  });

  test("an address holds 200 seats, and finished ones do not count", async () => {
    const { http } = await rig({ trustedProxies: ["loopback"] });
    const join = (address) => http.post("/api/seats").set("X-Forwarded-For", address);
    const tickets = [];
    for (let seat = 0; seat < 200; seat++) tickets.push((await join("192.0.2.1").expect(201)).body);
    await join("192.0.2.1").expect(429, /may hold 200 seats/);
    await join("192.0.2.2").expect(201);
    await http.delete(new URL(tickets[0].url).pathname).expect(204);
    await join("192.0.2.1").expect(201);
  });
});
