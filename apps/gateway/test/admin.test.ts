import { readFileSync } from "node:fs";
import { join } from "node:path";
import { followMatch, getRoom, openAdmin } from "@battleship/client";
import { hashSecret } from "@battleship/hub";
import { firstValueFrom, lastValueFrom, ReplaySubject, takeWhile, toArray } from "rxjs";
import { expect, test } from "vitest";
import { describeApi } from "../src/api/openapi.ts";
import { ANSWERS } from "../src/api/openapi-shapes.ts";
import { KEY, notice, raw, rig, SHIPS, studentServer, turn, useClocks, WATER } from "./rig.ts";
import { storedText, tournamentOf } from "./tournament-rig.ts";

async function operated(settings) {
  const gateway = await rig(settings);
  const admin = openAdmin(gateway.url, "admin");
  const kick = async (name, reason) =>
    admin.kick((await admin.seats()).find((seat) => seat.name === name).handle, reason);
  const acts = () => gateway.logged.map((line) => JSON.parse(line).msg).filter((line) => line.startsWith("admin: "));
  return { ...gateway, admin, kick, acts };
}

test("every route of the operator and the instructor needs the token", async () => {
  const { http } = await rig();
  const guarded = Object.entries(describeApi().paths).flatMap(([path, methods]) =>
    Object.keys(methods).flatMap((method) =>
      /admin/.test(path) || (/tournaments/.test(path) && method === "post") ? [[method, path]] : [],
    ),
  );
  expect(guarded).toHaveLength(16);
  for (const [method, path] of guarded) await http[method](path).set("Authorization", "Bearer wrong").expect(401);
});

test("status and seats show who plays where and from which address, and no secret", async () => {
  const g = await operated({
    rooms: [{ name: "lab", rules: { rows: 10, cols: 10, ships: [5, 4, 3, 3, 2] }, tcpPort: 0 }],
  });
  const ada = await g.seat({ name: "ada", room: "lab", vs: "hunt" });
  await g.player("bob");
  const { seats } = ANSWERS.Seats.parse({ seats: await g.admin.seats() });
  expect(seats).toMatchObject([
    { name: "ada", room: "lab", address: "127.0.0.1", phase: "playing", match: ada.match },
    { name: "hunt", address: null },
    { name: "bob", room: "", protocol: "tcp", phase: "waiting", match: null },
  ]);
  expect(ANSWERS.Status.parse(await g.admin.status())).toMatchObject({
    rooms: [{ name: "lab", tcpPort: g.roomPorts.get("lab"), inFile: true }],
    matches: [{ id: ada.match, room: "lab" }],
  });
  expect(g.logged.map((line) => JSON.parse(line)).find(({ addresses }) => addresses).addresses).toEqual([
    "127.0.0.1",
    null,
  ]);
});

test.each([
  [2, "adjudicated", /bob wins: ada lost by the operator's decision/],
  [null, "aborted", /Nobody wins.*The operator ended it/],
])("end with the winner %s", async (winner, reason, told) => {
  const g = await operated();
  const ada = await g.player("ada");
  const { match } = await g.seat({ name: "bob" });
  await g.admin.end(match, winner);
  expect(await ada.rest()).toEqual([turn(1), notice(told), "closed"]);
  await expect(g.admin.end(match, 1)).rejects.toMatchObject({ status: 409 });
  await expect(g.admin.end("none", 1)).rejects.toMatchObject({ status: 404 });
  await g.restart("crash");
  expect([await g.ending(match), g.acts()]).toMatchObject([{ winner, reason }, ["admin: end"]]);
});

test("kick takes a waiting or playing seat away for good, and says why", async () => {
  const g = await operated();
  const waiting = await g.player("cy", { password: `xyzzy?room=other&key=${KEY}` });
  const [ada, bob] = [await g.seat({ name: "ada" }), await g.seat({ name: "bob" })];
  const [{ handle }] = await g.admin.seats();
  await g.kick("cy", "choose another name");
  await g.kick("ada");
  expect(await waiting.rest()).toEqual([notice(/operator took this seat away: choose another name/), "closed"]);
  expect(await ada.fire(WATER[0]).then(({ text }) => text)).toMatch(/operator took this seat away/);
  expect((await bob.state()).result).toMatchObject({ winner: 2, detail: "The operator took the seat away." });
  await expect(g.admin.kick(handle)).rejects.toMatchObject({ status: 404 });
  await g.restart("crash");
  await g.http.get(`${ada.path}state`).expect(404);
});

/** All that the gateway keeps or tells of a match, its files included. */
async function everythingOf(g, match, seats) {
  const answers = await Promise.all([
    g.events(match),
    g.http.get("/api/matches"),
    ...seats.map((seat) => seat.state()),
  ]);
  return JSON.stringify(answers) + storedText(g.data);
}

test.each(["live", "over", "on disk"])("redact removes a line and a name from a match that is %s", async (stage) => {
  const first = await operated();
  const [rude, bob] = [await first.seat({ name: "RUDE-NAME" }), await first.seat({ name: "bob" })];
  const { match } = bob;
  await rude.say("RUDE-LINE");
  await rude.say("good luck");
  await rude.fire(WATER[0]);
  if (stage !== "live") first.control.hub.seat(hashSecret(rude.path.split("/")[2])).abort("RUDE-NAME's server failed.");
  const g = stage === "on disk" ? await first.restart() : first;
  const before = await g.events(match);

  await first.admin.redact(match, { seq: 2 });
  await first.admin.redact(match, { player: 1 });
  expect(await everythingOf(g, match, [rude, bob])).not.toMatch(/RUDE/);
  const after = await g.events(match);
  expect(after.map(({ seq, type }) => [seq, type])).toEqual(before.map(({ seq, type }) => [seq, type]));
  expect(after.slice(0, 3)).toMatchObject([
    { players: [{ name: "Player 1" }, { name: "bob" }] },
    { from: "Player 1", text: "[removed]" },
    { from: "Player 1", text: "good luck" },
  ]);
  if (stage === "live") await Promise.all([rude.say("again"), bob.fire(WATER[0]), rude.leave()]);
  expect(await everythingOf(await g.restart("crash"), match, [rude, bob])).not.toMatch(/RUDE/);
  await expect(first.admin.redact(match, { seq: 4 })).rejects.toThrow(/not a chat line/);
});

test("redact closes the feeds that showed the match, and a TCP opponent no longer hears the name", async () => {
  const g = await operated();
  const bob = await g.player("bob");
  const rude = await g.seat({ name: "RUDE" });
  const feeds = await Promise.all(["", `?match=${rude.match}`, "?room=other"].map((query) => g.feed(query)));
  const redacted = [];
  const status = new ReplaySubject();
  const options = { onStatus: (now) => status.next(now), onRedacted: (match) => redacted.push(match) };
  const followed = lastValueFrom(
    followMatch(g.url, rude.match, options).pipe(
      takeWhile(({ type }) => type !== "ended", true),
      toArray(),
    ),
  );
  await firstValueFrom(status);
  await g.admin.redact(rude.match, { player: 2 });
  expect(await Promise.all(feeds.slice(0, 2).map(({ closed }) => closed))).toEqual([4000, 4000]);
  await rude.leave();
  expect(await bob.rest()).toEqual([turn(1), notice(/^bob wins: Player 2 resigned/), "closed"]);
  expect([(await followed).map(({ seq }) => seq), redacted, feeds[2].socket.readyState]).toEqual([
    [1, 2],
    [rude.match],
    1,
  ]);
  status.complete();
  expect(await lastValueFrom(status.pipe(toArray()))).not.toContain("reconnecting");
});

test("a room is set with its port at once, outlives a crash, and is removed", async () => {
  const g = await operated();
  const waiting = await g.player("early", { password: "xyzzy?room=Lab%203%2F%C3%A9" });
  const room = ANSWERS.RoomSettings.parse(
    await g.admin.setRoom({ name: "Lab 3/é", rows: 12, tcpPort: 0, turnTimeout: 9 }),
  );
  expect(await waiting.rest()).toEqual([notice(/rules or its bot have changed/), "closed"]);
  const next = await g.restart("crash");
  const [ada, bob] = [
    await next.player("ada", { port: room.tcpPort }),
    await next.player("bob", { port: room.tcpPort }),
  ];
  expect((await g.admin.status()).matches).toMatchObject([{ room: "Lab 3/é", rules: { rows: 12 } }]);
  expect(await getRoom(g.url, "Lab 3/é")).toMatchObject({
    rules: { rows: 12 },
    tcpPort: room.tcpPort,
    isOwnPort: true,
  });

  await g.admin.removeRoom("Lab 3/é");
  await expect(raw(room.tcpPort, "")).rejects.toThrow(/ECONNREFUSED/);
  ada.move({ row: 11, col: 0 });
  expect((await bob.until(({ tag }) => tag === "PlayerFires")).at(-1).row).toBe(11);
  await next.restart();
  expect((await g.admin.status()).rooms).toEqual([]);
});

test("a room's own turn time counts", async () => {
  const advance = useClocks();
  const g = await operated();
  await g.admin.setRoom({ name: "quick", turnTimeout: 9 });
  const { match } = await g.seat({ room: "quick", vs: "hunt" });
  await advance(9000);
  expect((await g.ending(match)).detail).toBe("No shot within 9 s.");
});

test("a room that cannot be set changes nothing, and a taken port does not keep the gateway from starting", async () => {
  const g = await operated({ rooms: [{ name: "filed", rules: { rows: 9, cols: 9, ships: [2] } }] });
  const { tcpPort } = await g.admin.setRoom({ name: "lab", tcpPort: 0 });
  await expect(g.admin.setRoom({ name: "lab", rows: 11, tcpPort: g.httpPort })).rejects.toThrow(
    /the gateway already uses port/,
  );
  await expect(g.admin.setRoom({ name: "lab", rows: 2, cols: 2 })).rejects.toThrow(/fit its ships/);
  await expect(g.admin.setRoom({ name: "filed" })).rejects.toMatchObject({ status: 409 });
  await expect(g.admin.removeRoom("filed")).rejects.toMatchObject({ status: 409 });
  await expect(g.admin.removeRoom("none")).rejects.toMatchObject({ status: 404 });
  expect((await g.admin.status()).rooms[1]).toMatchObject({ rows: 10, tcpPort });

  await g.stop();
  await studentServer(() => "", tcpPort);
  expect((await g.restart()).logged.join()).toMatch(/Change it with battleship admin room set/);
});

test("a new token voids the old one and outlives a restart, unless a flag fixes it", async () => {
  await expect((await operated()).admin.renewToken()).rejects.toMatchObject({ status: 409 });
  const g = await rig({ adminToken: undefined });
  const old = openAdmin(g.url, readFileSync(join(g.data, "admin-token"), "utf8"));
  const token = await old.renewToken();
  await expect(old.status()).rejects.toMatchObject({ status: 401 });
  await g.restart("crash");
  expect((await openAdmin(g.url, token).status()).draining).toBe(false);
  expect(g.logged.join()).not.toContain(token);
});

test("drain starts no match, and waits for keyless players and TCP entrants but for nobody else", async () => {
  const t = await tournamentOf(["ada", "bob", "cy"]);
  const resumable = await t.seat({ vs: "hunt" });
  const keyless = await t.player("keyless", { password: "xyzzy?vs=random" });
  await t.player(t.codes.ada);
  const bob = await t.enter("bob");
  await bob.paired;
  const attended = [await t.seat({ attended: true }), await t.seat({ attended: true })];

  expect(await t.admin.drain()).toBe(2);
  await t.http.get("/healthz").expect(503);
  for (const body of [{}, { entry: t.codes.cy }]) await t.http.post("/api/seats").send(body).expect(503);
  await Promise.all(attended.map(({ path }) => t.http.get(`${path}state?wait=0.05`)));
  expect((await attended[0].state()).phase).toBe("waiting");
  keyless.socket.destroy();
  await t.until((seats) => seats.filter(({ protocol }) => protocol === "tcp").length === 1);
  expect(await Promise.race([t.drained, t.admin.status()])).toMatchObject({ draining: true, atRisk: 1 });
  await (await t.seat({ entry: t.codes.bob })).leave();
  await t.drained;

  await t.restart();
  expect([(await resumable.fire(SHIPS[0])).status, await t.metric("battleship_matches_live")]).toEqual([200, 1]);
  await t.http.get("/healthz").expect(200);
});

// Only Linux has a second loopback address without being set up.
test.runIf(process.platform === "linux")("the HTTP port can listen on another address than the TCP port", async () => {
  const g = await rig({ host: "127.0.0.2", httpHost: "127.0.0.1" });
  await g.http.get("/healthz").expect(200);
  await expect(raw(g.httpPort, "", { host: "127.0.0.2" })).rejects.toThrow(/ECONNREFUSED/);
  await expect(raw(g.tcpPort, "")).rejects.toThrow(/ECONNREFUSED/);
});

test("a page on the gateway's own machine is told the address that others must use, and no other visitor is", async () => {
  const [local, open] = [await rig(), await rig({ host: "0.0.0.0" })];
  const outsideUrl = new URL((await getRoom(open.url)).outsideUrl);
  expect([outsideUrl.port, outsideUrl.hostname]).toEqual([`${open.httpPort}`, expect.not.stringMatching(/^(127|0)\./)]);
  const forwarded = await open.http.get("/api/room").set("X-Forwarded-For", "192.0.2.1");
  expect([(await getRoom(local.url)).outsideUrl, forwarded.body.outsideUrl]).toEqual([undefined, undefined]);
});

test("a room can have its port back while a client of that port is still connected", async () => {
  const g = await operated();
  const { tcpPort } = await g.admin.setRoom({ name: "lab", tcpPort: 0 });
  await g.player("ada", { port: tcpPort });
  await g.admin.setRoom({ name: "lab" });
  expect(await g.admin.setRoom({ name: "lab", tcpPort })).toMatchObject({ tcpPort });
});

test("a balancer's PROXY header that is not trusted is named, with the flag for it", async () => {
  const { httpPort } = await rig();
  const header = "PROXY TCP4 192.0.2.7 192.0.2.1 5555 80\r\n";
  expect(await raw(httpPort, `${header}GET /healthz HTTP/1.0\r\n\r\n`)).toMatch(/^HTTP\/1.1 400.*--trust-proxy/s);
});
