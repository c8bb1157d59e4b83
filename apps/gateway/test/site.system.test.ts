// Every feature, used through a gateway that does not own its room.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { getEntry, getTournament, openAdmin } from "@battleship/client";
import { hashSecret, SHARDS, shardOf } from "@battleship/hub";
import { expect, test } from "vitest";
import { usePostgres } from "../../../packages/store/test/postgres.ts";
import { ANSWERS } from "../src/api/openapi-shapes.ts";
import { heard, KEY, notice, raw, rig, SHIPS, studentServer, turn, until, WATER } from "./rig.ts";

const postgres = usePostgres();

/** Two gateways that have shared the shards out. `owner` has the public room. */
async function siteOf(settings = {}) {
  const database = await postgres.newDatabase();
  const another = () => rig({ site: { url: database.url, advertised: { host: "127.0.0.1", port: 0 } }, ...settings });
  const both = [await another(), await another()];
  await until(() => both.every(({ control }) => control.holdings.size === SHARDS / 2));
  const [owner, passer] = both[0].control.holdings.has(shardOf("")) ? both : both.reverse();
  return { owner, passer, another, database, admin: openAdmin(passer.url, "admin") };
}

test("a mixed match, its chat, its feed and its history", async () => {
  const { owner, passer } = await siteOf();
  const feed = await passer.feed();
  const ada = await passer.player("ada");
  const bob = await passer.seat({ name: "bob" });
  expect([bob.url.startsWith(passer.url), passer.seats(), owner.seats().length]).toEqual([true, [], 2]);
  const held = bob.fire(SHIPS[0]);
  await owner.until((seats) => seats.some(({ isHolding }) => isHolding));
  ada.move(WATER[0]);
  const { text, res, headers } = await held;
  expect([text, res.statusMessage, headers["content-length"]]).toEqual(["hit=1", "hit=1", "5"]);
  await bob.say("héllo");
  expect((await ada.until(({ tag }) => tag === "broadcast")).at(-1)).toEqual(heard("bob", "héllo"));
  expect((await passer.http.get("/api/matches")).body.matches).toMatchObject([{ shots: 2 }]);
  await passer.http.get(`${bob.path}own_board.html`).expect(200);

  ada.socket.destroy();
  const events = await feed.untilEnded();
  expect(events.at(-1)).toMatchObject({ winner: 2, reason: "disconnected" });
  expect([await passer.events(bob.match), await owner.events(bob.match)]).toEqual([events, events]);
  await passer.http.get("/seats/nobody/state").expect(404);
  await passer.http.get("/api/matches/%00").expect(404);
});

test("a hang-up withdraws a held shot, and a client that closes only its sending half is still answered", async () => {
  const { owner, passer } = await siteOf();
  const [ada, bob] = [await passer.seat(), await passer.seat()];
  const shot = ({ path }) => `POST ${path}?x=0&y=0 HTTP/1.0\r\n\r\n`;
  const leaving = connect(passer.httpPort, "127.0.0.1");
  leaving.write(shot(bob));
  await owner.until((seats) => seats.some(({ isHolding }) => isHolding));
  leaving.destroy();
  await owner.until((seats) => seats.every(({ isHolding }) => !isHolding));
  const halfClosed = connect(passer.httpPort, "127.0.0.1").end(shot(ada));
  expect(Buffer.concat(await halfClosed.toArray()).toString()).toMatch(/^HTTP\/1.1 200 hit=1.*\r\n\r\nhit=1$/s);
  expect((await bob.state()).shots.opponent).toEqual([]);
});

test("the owner calls a remote board at the address that the balancer gave", async () => {
  const { passer, admin } = await siteOf({ trustedProxies: ["127.0.0.1"] });
  const { port, requests } = await studentServer(() => "HTTP/1.0 200 OK\r\n\r\nhit=0");
  const ada = await passer.seat();
  await passer.seat({ server: { port } });
  expect([(await ada.fire(SHIPS[0])).text, requests.length]).toEqual(["hit=0", 1]);

  const header = "PROXY TCP4 192.0.2.7 192.0.2.1 5555 80\r\n";
  expect(await raw(passer.httpPort, `${header}POST /api/seats HTTP/1.0\r\n\r\n`)).toMatch(/^HTTP\/1.1 201/);
  expect((await admin.seats()).map(({ address }) => address)).toEqual(["127.0.0.1", "127.0.0.1", "192.0.2.7"]);
});

test("a tournament, and all of the operator's acts", async () => {
  const { owner, passer, admin } = await siteOf();
  const plan = { name: "lab5", entrants: [{ name: "ada" }, { name: "bob" }], games: 1 };
  const created = await Promise.allSettled(
    [owner, passer].map(({ url }) => openAdmin(url, "admin").createTournament(plan)),
  );
  expect(created.map(({ status }) => status).sort()).toEqual(["fulfilled", "rejected"]);
  const { id, entrants } = created.find(({ value }) => value).value;
  await admin.tournament(id).start();
  const [ada, bob] = [await owner.player(entrants[0].code), await passer.player(entrants[1].code)];
  expect([await ada.next(), await bob.next()]).toEqual([turn(1), turn(2)]);

  const status = ANSWERS.Status.parse(await admin.status());
  expect(status).toMatchObject({ matches: [{ tournament: id }], gateways: [{ shards: 128 }, { shards: 128 }] });
  for (const [index, { url }] of [owner, passer].entries())
    await openAdmin(url, "admin").redact(status.matches[0].id, { player: index + 1 });
  await admin.end(status.matches[0].id, 2);
  expect((await ada.rest()).at(-2)).toEqual(notice(/^Player 2 wins: Player 1/));
  for (const { url } of [owner, passer]) {
    expect([(await getTournament(url, id)).status, (await getEntry(url, entrants[1].code)).won]).toEqual([
      "finished",
      1,
    ]);
  }

  const rude = await passer.player("rude");
  await admin.kick((await admin.seats())[0].handle);
  expect((await rude.rest()).at(-2)).toEqual(notice(/operator/));
  await expect(admin.kick("none")).rejects.toMatchObject({ status: 404 });
  await admin.setRoom({ name: "wide", cols: 12 });
  for (const gateway of [owner, passer]) {
    expect((await (await gateway.hello("ada", { password: "xyzzy?room=wide" })).next()).rules.cols).toBe(12);
    expect((await gateway.http.get("/api/room?room=wide")).body.rules.cols).toBe(12);
  }
  await expect(admin.renewToken()).rejects.toMatchObject({ status: 409 });
  await passer.http
    .post("/api/tournaments")
    .send({ name: "x".repeat(20_000) })
    .expect(401);
});

test("the operator sees the seats of every gateway, however many", async () => {
  const { passer, admin } = await siteOf();
  for (let room = 0; room < 40; room++) await passer.seat({ room: `${room}`, vs: "hunt" });
  expect([(await admin.seats()).length, (await admin.status()).matches.length]).toEqual([80, 40]);
});

test("the admin token is the site's, and a new one works everywhere at once", async () => {
  const { owner, passer } = await siteOf({ adminToken: undefined });
  const tokenAt = ({ data }) => readFileSync(join(data, "admin-token"), "utf8").trim();
  const old = tokenAt(owner);
  const token = await openAdmin(passer.url, old).renewToken();
  await expect(openAdmin(owner.url, old).status()).rejects.toMatchObject({ status: 401 });
  expect([await openAdmin(owner.url, token).seats(), tokenAt(owner), tokenAt(passer)]).toEqual([[], token, token]);
});

test("what belongs to one machine is refused, with what to use", async () => {
  const { passer, admin } = await siteOf();
  expect((await passer.http.post("/?x=1&y=1").expect(403)).text).toMatch(/battleship join/);
  expect((await passer.http.post("/api/seats").send({ port: true }).expect(400)).text).toMatch(/battleship join/);
  await expect(admin.setRoom({ name: "lab", tcpPort: 0 })).rejects.toThrow(/rooms file/);
});

test("the inner port serves nobody who cannot sign for it", async () => {
  const { admin } = await siteOf();
  const port = Number((await admin.status()).gateways[0].address.split(":")[1]);
  const opening = JSON.stringify({ kind: "http", from: { id: 1 }, client: "127.0.0.1" });
  for (const start of ["", `forged ${opening}\n`])
    expect(await raw(port, `${start}GET /healthz HTTP/1.0\r\n\r\n`).catch(() => "")).toBe("");
});

test("a keyless player loses nothing by the loss of the gateway in between", async () => {
  const { owner, passer } = await siteOf();
  await passer.player("ada");
  const { match } = await owner.seat();
  await passer.stop();
  expect(await owner.ending(match)).toMatchObject({ winner: null, reason: "aborted" });
});

test("a drain hands everything over with no abort, and waits for a keyless player that comes through it", async () => {
  const { owner, passer } = await siteOf();
  const elsewhere = ["a", "b", "c", "d", "e", "f"].find((room) => passer.control.holdings.has(shardOf(room)));
  const keyed = { password: `xyzzy?key=${KEY}` };
  const ada = await passer.player("ada", keyed);
  const bob = await passer.seat();
  const [feed, held] = [await passer.feed(`?match=${bob.match}`), bob.fire(SHIPS[0])];
  await owner.until((seats) => seats.some(({ isHolding }) => isHolding));
  const keyless = await owner.player("cy", { password: `xyzzy?room=${elsewhere}&vs=hunt` });
  const waiting = await owner.player("dee", { password: `xyzzy?room=${elsewhere}` });

  await openAdmin(owner.url, "admin").drain();
  expect([(await held).status, await feed.closed]).toEqual([503, 1001]);
  for (const client of [ada, waiting]) expect((await client.rest()).at(-2)).toEqual(notice(/Connect again/));
  const back = await passer.player("ada", keyed);
  back.move(WATER[0]);
  expect([(await bob.fire(SHIPS[0])).text, passer.control.holdings.size]).toEqual(["hit=1", SHARDS]);
  expect(await Promise.race([owner.drained, openAdmin(owner.url, "admin").status()])).toMatchObject({ atRisk: 1 });
  keyless.socket.destroy();
  await owner.drained;
  await owner.stop();
  expect((await passer.http.get(`/api/matches?room=${elsewhere}`)).body.matches).toMatchObject([
    { reason: "disconnected" },
  ]);
});

test("the last events before a hand-over reach the room's spectators", async () => {
  const { owner } = await siteOf();
  const feed = await owner.feed();
  const { path } = await owner.seat({ vs: "hunt" });
  owner.control.hub.seat(hashSecret(path.split("/")[2])).forfeit("resigned");
  await owner.control.handOver([shardOf("")]);
  expect([(await feed.untilEnded()).at(-1).type, await feed.closed]).toEqual(["ended", 1001]);
});

test("a page of an allowed site can read an answer that was passed on, and the 503 of a room with no owner", async () => {
  const origin = "https://class.example";
  const { owner, passer } = await siteOf({ allowedOrigins: [origin] });
  const list = () =>
    passer.http.get("/api/matches").set("Origin", origin).expect("Access-Control-Allow-Origin", origin);
  await list().expect(200);
  await owner.control.handOver([shardOf("")]);
  await list().expect(503);
});

test("a shot that is held through a gateway that stops gets 503", async () => {
  const { owner, passer } = await siteOf();
  await owner.seat();
  const held = (await passer.seat()).fire(WATER[0]);
  await owner.until((seats) => seats.some(({ isHolding }) => isHolding));
  await passer.stop();
  expect((await held).status).toBe(503);
});

test("a kept connection works on after the owner has closed its end of the way", async () => {
  const { owner, passer } = await siteOf({ trustedProxies: ["127.0.0.1"], limits: { connectionsAnAddress: 1 } });
  const { path } = await owner.seat({ vs: "hunt" });
  const header = "PROXY TCP4 192.0.2.7 192.0.2.1 5555 80\r\n";
  const kept = connect(passer.httpPort, "127.0.0.1");
  const fire = async (x, before = "") => {
    kept.write(`${before}POST ${path}?x=${x}&y=0 HTTP/1.1\r\nHost: a\r\nTrailer: none\r\n\r\n`);
    return String(await once(kept, "data")).slice(0, 12);
  };
  const first = await fire(0, header);
  // At the address's limit, the owner closes its idle connection to make room.
  await raw(owner.httpPort, `${header}GET /healthz HTTP/1.0\r\n\r\n`);
  expect([first, await fire(1)]).toEqual(["HTTP/1.1 200", "HTTP/1.1 200"]);
  kept.destroy();
});

test("a gateway that is allowed only one connection serves all the same", async () => {
  const { name, url, sql } = await postgres.newDatabase();
  await sql(`CREATE ROLE scarce LOGIN PASSWORD 'x' CONNECTION LIMIT 1; ALTER DATABASE ${name} OWNER TO scarce`);
  const gateway = await rig({
    site: { url: url.replace(/ada:.*@/, "scarce:x@"), advertised: { host: "127.0.0.1", port: 0 } },
  });
  expect(await gateway.events((await gateway.seat({ vs: "hunt" })).match)).toHaveLength(1);
});

test("gateways with different settings say so", async () => {
  const { owner, database } = await siteOf();
  await rig({
    site: { url: database.url, advertised: { host: "127.0.0.1", port: 0 } },
    password: "other",
    retainDays: 9,
  });
  await until(() => owner.logged.some((line) => /has another/.test(line)));
  expect(owner.logged.join()).toMatch(/has another --password and --retain\./);
});

test("a player whose connection closes while the database is away does not forfeit", async () => {
  const { owner } = await siteOf();
  const ada = await owner.player("ada");
  const { match } = await owner.seat();
  await postgres.stop();
  await until(() => !owner.journal.isCurrent());
  ada.socket.destroy();
  await postgres.start();
  expect((await owner.ending(match)).reason).toBe("aborted");
});

test("a newcomer gets its share, but no shard whose move would close a connection", async () => {
  const database = await postgres.newDatabase();
  const settings = { site: { url: database.url, advertised: { host: "127.0.0.1", port: 0 } } };
  const first = await rig(settings);
  const rooms = Array.from({ length: 12 }, (_, number) => `room${number}`);
  for (const room of rooms) await first.player("ada", { password: `xyzzy?room=${room}&vs=hunt` });
  const second = await rig(settings);
  await until(() => second.control.holdings.size === SHARDS / 2);
  expect([
    rooms.every((room) => first.control.holdings.has(shardOf(room))),
    first.control.census().liveMatches,
  ]).toEqual([true, 12]);
});

test("while the database is away nothing is answered and no clock runs out, and then all goes on from memory", async () => {
  const { owner, passer } = await siteOf({ limits: { turnMs: 3000 } });
  const ada = await passer.player("ada");
  const bob = await passer.seat();
  const idle = await owner.seat({ room: "idle", vs: "hunt" });
  await postgres.stop("SIGQUIT");
  ada.move(WATER[0]);
  let isAnswered = false;
  const shot = bob.fire(SHIPS[0]).finally(() => (isAnswered = true));
  await until(async () => (await owner.http.get("/healthz")).status === 503);
  // The outage has to outlast a turn.
  const turnEnds = Date.now() + 3500;
  await expect(openAdmin(owner.url, "admin").status()).rejects.toMatchObject({ code: "no-database" });
  await until(() => Date.now() > turnEnds);
  expect(isAnswered).toBe(false);
  await postgres.start();
  expect([(await shot).text, (await idle.fire(WATER[0])).status]).toEqual(["hit=1", 200]);
  expect((await ada.until(({ player }) => player === 2)).at(-1)).toEqual(turn(2));
  expect([...owner.logged, ...passer.logged].join()).not.toMatch(/dropped its connections/);
});
