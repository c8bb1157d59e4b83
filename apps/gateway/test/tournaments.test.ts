import { getCrossTable, getResults, listMatches } from "@battleship/client";
import { expect, test } from "vitest";
import { ANSWERS } from "../src/api/openapi-shapes.ts";
import { heard, isAway, KEY, notice, rig, SHIPS, turn, useClocks, WATER } from "./rig.ts";
import { OTHER_FLEET, storedText, tournamentOf } from "./tournament-rig.ts";

const AS_ADMIN = { Authorization: "Bearer admin" };
const isPresent = (who) => (state) =>
  state.standings.some(({ name, presence }) => name === who && presence === "present");

test("entrants wait for the start, meet once each way, and are then turned away", async () => {
  const t = await tournamentOf(["ada", "bob"], { isOpen: true });
  const spectator = await t.feed(`?tournament=${t.id}`);
  const [ada, bob] = [await t.enter("ada", { name: "not ada", room: "elsewhere" }), await t.enter("bob")];
  await t.untilState(({ standings }) => standings.every(({ presence }) => presence === "present"));
  expect(await t.state()).toMatchObject({ name: "lab5", status: "open", owed: 2, live: [] });

  await t.instructor.start();
  expect((await ada.paired).players.map(({ name }) => name)).toEqual(["ada", "bob"]);
  expect(await t.entry("ada")).toMatchObject({
    tournament: t.id,
    name: "ada",
    owed: 2,
    status: "running",
    presence: "playing",
  });
  await bob.leave();
  expect((await t.sink("ada", "bob")).first).toBe("bob");

  const state = ANSWERS.Tournament.parse(await t.state());
  expect(state).toMatchObject({ status: "finished", owed: 0, played: 2 });
  expect(state.standings).toMatchObject([
    { place: 1, name: "ada", played: 2, won: 2, lost: 0, presence: "missing" },
    { place: 2, name: "bob", lost: 2, forfeited: 1 },
  ]);
  expect(ANSWERS.CrossTable.parse(await getCrossTable(t.url, t.id)).wins).toEqual([
    [0, 2],
    [0, 0],
  ]);
  const { results } = ANSWERS.Results.parse(await getResults(t.url, t.id, { entrant: 0, opponent: 1 }));
  const { matches } = await listMatches(t.url, { tournament: t.id });
  expect(results.map(({ match }) => match).reverse()).toEqual(matches.map(({ id }) => id));
  expect(
    (await spectator.until(({ reason }) => reason === "sunk")).filter(({ type }) => type === "ended"),
  ).toHaveLength(2);
  expect((await listMatches(t.url)).matches).toEqual([]);
  const refused = await t.http.post("/api/seats").send({ entry: t.codes.ada }).expect(409);
  expect(refused.body.error).toEqual({ code: "nothing-owed", message: "the tournament lab5 has finished" });
});

test("codes are neither stored nor logged, and the roster's columns come back only in the export", async () => {
  const t = await tournamentOf(["ada", "bob"]);
  const { match } = await t.sink("ada", "bob");
  const told = JSON.stringify([await t.state(), await t.entry("ada"), await t.events(match), t.logged]);
  expect(told).not.toContain("private.example");
  for (const text of [told, storedText(t.data)])
    expect(text.replaceAll("-", "")).not.toContain(t.codes.ada.slice(6).replaceAll("-", ""));
  expect(ANSWERS.GradeBook.parse(await t.instructor.gradeBook()).standings[0].details).toEqual({
    email: "ada@private.example",
  });
  await t.http.get(`/api/tournaments/${t.id}/export`).expect(401);
  await t.http.get("/api/tournaments").expect(401);
  await t.http.post(`/api/tournaments/${t.id}/finish`).set("Authorization", `Bearer ${t.codes.ada}`).expect(401);
});

test("a TCP client gives the code as its name, and fires first only when the schedule says so", async () => {
  const t = await tournamentOf(["ada", "bob"]);
  const observer = await t.hello(t.codes.ada, { role: "observer" });
  const bob = await t.player(t.codes.bob.toLowerCase(), { password: `xyzzy?key=${KEY}&room=elsewhere` });
  const ada = await t.player(t.codes.ada.slice("entry-".length));
  expect([bob.welcome.role, await bob.next(), await ada.next()]).toEqual([1, turn(2), turn(1)]);
  bob.say("hello");
  expect(await ada.next()).toEqual(heard("bob", "hello"));
  observer.say("from the side");
  expect(await ada.next()).toEqual(heard("ada", "from the side"));
});

test("a mistyped code is refused and never shown, for an observer too", async () => {
  const t = await tournamentOf(["ada", "bob"]);
  const wrong = ` Entry-${t.codes.ada.slice(6, -1)}`;
  for (const role of ["player", "observer"]) expect((await t.hello(wrong, { role })).welcome).toEqual({ tag: "bye" });
  const answers = [
    await t.http.post("/api/seats").send({ name: wrong }).expect(401),
    await t.http.post("/api/seats").send({ entry: "" }).expect(401),
    await t.http.get("/api/entry").set("Authorization", `Bearer ${wrong}`).expect(401),
    await t.http.get("/api/entry").expect(401),
  ];
  expect(JSON.stringify([answers.map(({ text }) => text), t.logged])).not.toContain(t.codes.ada.slice(6, -1));
  await t.http
    .post("/api/seats")
    .send({ room: `\0${t.id}` })
    .expect(400);
  await t.http
    .post("/api/seats")
    .send({ entry: t.codes.ada, server: { port: 5000 } })
    .expect(400);
});

test("a newcomer replaces a waiting seat, which is told why", async () => {
  const t = await tournamentOf(["ada", "bob"]);
  const first = await t.player(t.codes.ada);
  const second = await t.enter("ada");
  expect(await first.rest()).toEqual([notice(/same entry code/), "closed"]);
  await t.enter("ada");
  await second.paired;
  expect((await t.http.get(`${second.path}state`).expect(404)).body.error.message).toMatch(/same entry code/);
  expect(await t.admin.seats()).toMatchObject([{ name: "ada", room: "lab5", tournament: t.id }]);
});

test("during a match, the code gives the seat a new URL and revokes the old, across a crash too", async () => {
  const t = await tournamentOf(["ada", "bob"]);
  const { ada, bob, match } = await t.meet("ada", "bob");
  await ada.fire(SHIPS[0]);
  const before = await ada.state();
  const held = ada.fire(SHIPS[1]);
  await t.until((seats) => seats.some(({ isHolding }) => isHolding));
  const again = await t.seat({ entry: t.codes.ada, board: undefined });
  expect([again.match, again.player, (await held).status]).toEqual([match, 1, 409]);
  expect(await again.state()).toMatchObject({ fleet: before.fleet, shots: before.shots, held: false });
  await t.http.delete(ada.path).expect(404);

  await t.restart("crash");
  await t.http.get(`${ada.path}state`).expect(404);
  await bob.fire(WATER[0]);
  expect((await again.fire(SHIPS[1])).text).toBe("hit=1");
});

test("over TCP the same fleet resumes, a new one forfeits at once, and no finished match is told again", async () => {
  const t = await tournamentOf(["ada", "bob"], { games: 3 });
  const [ada, bob] = [await t.player(t.codes.ada), await t.player(t.codes.bob)];
  ada.move(SHIPS[0]);
  await bob.until(({ tag }) => tag === "PlayerFires");
  ada.socket.destroy();
  const resumed = await t.player(t.codes.ada);
  expect([(await resumed.next()).tag, await resumed.next()]).toEqual(["PlayerFires", turn(2)]);

  const anew = await t.player(t.codes.ada, { fleet: OTHER_FLEET });
  expect((await bob.rest()).at(-2)).toEqual(notice(/bob wins: ada resigned. Its program started again/));
  expect(await t.records()).toEqual({ ada: "0-1", bob: "1-0" });
  const bobAgain = await t.player(t.codes.bob);
  expect([await bobAgain.next(), await anew.next()]).toEqual([turn(1), turn(2)]);
});

test.each([
  ["cleanly", "a new fleet"],
  ["crash", "a new fleet"],
  ["crash", "no return"],
  ["crash", "no shot in time"],
])("a TCP entrant cut off by a restart (%s) loses nothing by %s, and owes the match again", async (how, then) => {
  const t = await tournamentOf(["ada", "bob"], then === "no shot in time" ? { turnTimeout: 10 } : {});
  await t.player(t.codes.ada);
  const { match } = await (await t.enter("bob")).paired;
  const next = await t.restart(how, then === "no return" ? { limits: { resumeMs: 50 } } : {});
  if (then === "a new fleet") await next.player(t.codes.ada, { fleet: OTHER_FLEET });
  if (then === "no shot in time") await (await restartOnFakeClocks(next))(10_000);
  expect(await t.ending(match)).toMatchObject({ winner: null, reason: "aborted" });
  expect([await t.records(), (await t.state()).owed]).toEqual([{ ada: "0-0", bob: "0-0" }, 2]);
});

/** A clock that is already running cannot be set forward, so the gateway starts again under the test's. */
async function restartOnFakeClocks(gateway) {
  await gateway.stop();
  const advance = useClocks();
  await rig({ data: gateway.data, tcpPort: gateway.tcpPort, httpPort: gateway.httpPort });
  return advance;
}

test("a client with a fixed fleet that starts again after our restart is not taken to have resumed", async () => {
  const t = await tournamentOf(["ada", "bob"]);
  const ada = await t.player(t.codes.ada);
  const bob = await t.enter("bob");
  const { match } = await bob.paired;
  ada.move(WATER[0]);
  await bob.fire(WATER[0]);
  (await (await t.restart("crash")).player(t.codes.ada)).move(WATER[0]);
  expect(await t.ending(match)).toMatchObject({
    reason: "aborted",
    detail: expect.stringMatching(/ada could not resume/),
  });
});

test("a class that fills its address's seats can still take its matches up again", async () => {
  const t = await tournamentOf(["ada", "bob"], {
    settings: { trustedProxies: ["loopback"], limits: { seatsAnAddress: 1 } },
  });
  const sit = (body) => t.http.post("/api/seats").set("X-Forwarded-For", "192.0.2.7").send(body);
  for (const entry of [t.codes.ada, t.codes.ada]) await sit({ entry }).expect(201);
  await sit({}).expect(429);
});

test("an entrant who dropped before the restart still forfeits", async () => {
  const t = await tournamentOf(["ada", "bob"]);
  const ada = await t.player(t.codes.ada);
  await (await t.enter("bob")).paired;
  ada.socket.destroy();
  await t.until(isAway);
  await t.state();
  await (await t.restart("crash")).player(t.codes.ada, { fleet: OTHER_FLEET });
  expect(await t.records()).toEqual({ ada: "0-1", bob: "1-0" });
});

test("whoever leaves first loses, even if the other then gives up waiting", async () => {
  const advance = useClocks();
  const t = await tournamentOf(["ada", "bob"]);
  const [ada, bob] = [await t.player(t.codes.ada), await t.player(t.codes.bob)];
  bob.socket.destroy();
  await t.until(isAway);
  await advance(30_000);
  ada.socket.destroy();
  await t.until((seats) => seats.every(({ phase }) => phase === "away"));
  await advance(30_000);
  expect(await t.records()).toEqual({ ada: "1-0", bob: "0-1" });
});

test("a timeout by the tournament's own clock is one loss, and holds up nobody else", async () => {
  const advance = useClocks();
  const t = await tournamentOf(["ada", "bob", "cy", "dee"], { turnTimeout: 7 });
  const { match } = await t.meet("ada", "bob");
  await t.sink("cy", "dee");
  await advance(7000);
  expect(await t.ending(match)).toMatchObject({ winner: 2, reason: "timeout", detail: "No shot within 7 s." });
  await t.beat("ada", "cy");
  expect(await t.records()).toEqual({ ada: "1-1", bob: "1-0", cy: "1-1", dee: "0-1" });
});

test("a crash keeps the scores, what is owed, who fires first, the live match and the waiting seat", async () => {
  const t = await tournamentOf(["ada", "bob", "cy"]);
  const { first } = await t.beat("ada", "bob");
  const live = await t.meet("bob", "cy");
  const waiting = await t.seat({ entry: t.codes.ada });
  const before = await t.state();
  await t.restart("crash");
  expect(await t.state()).toEqual(before);
  await live.cy.leave();
  await t.enter("bob");
  const { players } = (await t.http.get(`${waiting.path}state?wait=60`)).body;
  expect([first, players[0].name, (await t.state()).owed]).toEqual(["ada", "bob", 4]);
});

test("withdrawing aborts a live match and dismisses who is left with nothing; a late entrant owes everyone", async () => {
  const t = await tournamentOf(["ada", "bob", "cy"], { games: 1 });
  await t.beat("cy", "ada");
  const { match } = await t.meet("ada", "bob");
  const cy = await t.player(t.codes.cy);
  await t.instructor.withdraw("BOB");
  expect(await t.ending(match)).toMatchObject({ winner: null, detail: "bob was withdrawn from the tournament." });
  expect(await cy.rest()).toEqual([notice(/lab5 has finished/), "closed"]);
  await expect(t.instructor.withdraw("c")).rejects.toThrow('did you mean "cy"');

  t.codes.dee = (await t.instructor.add({ entrants: [{ name: "dee" }] })).entrants[0].code;
  expect(await t.entry("dee")).toMatchObject({ status: "running", owed: 2 });
  expect((await t.http.post("/api/seats").send({ entry: t.codes.bob }).expect(409)).text).toMatch(/withdrawn/);
});

test("finish lets a live match end and count, through a restart, and dismisses those who wait", async () => {
  const t = await tournamentOf(["ada", "bob", "cy"]);
  const { bob } = await t.meet("ada", "bob");
  const cy = await t.player(t.codes.cy);
  await t.instructor.finish();
  expect(await cy.rest()).toEqual([notice(/has finished/), "closed"]);
  await t.restart("crash");
  expect(await t.state()).toMatchObject({ status: "finished", owed: 1 });
  await bob.leave();
  expect((await t.state()).standings[0]).toMatchObject({ name: "ada", won: 1, owed: 0, unplayed: 3 });
  await expect(t.instructor.add({ entrants: [{ name: "dee" }] })).rejects.toThrow(/start it again/);
  await t.instructor.start();
  expect(await t.state()).toMatchObject({ status: "running", owed: 5 });
});

test("a new code voids the old one and its waiting seat", async () => {
  const t = await tournamentOf(["ada", "bob"]);
  const impostor = await t.player(t.codes.ada);
  const { entrants } = ANSWERS.Codes.parse(await t.instructor.recode({ name: "ada" }));
  expect(await impostor.rest()).toEqual([notice(/replaced this entry code/), "closed"]);
  await t.restart();
  await expect(t.entry("ada")).rejects.toMatchObject({ code: "unknown-entry" });
  t.codes.ada = entrants[0].code;
  expect(ANSWERS.Entry.parse(await t.entry("ada")).name).toBe("ada");
  expect((await t.instructor.recode({ all: true })).entrants).toHaveLength(2);
});

test("a finished tournament outlives its matches and is read back when asked for, also for a replay", async () => {
  const t = await tournamentOf(["ada", "bob"], { games: 1 });
  const { match } = await t.beat("ada", "bob");
  const before = await t.state();
  const next = await t.restart("cleanly", { retainDays: 1e-9 });
  await t.http.get(`/api/matches/${match}`).expect(404);
  const spectator = await next.feed(`?tournament=${t.id}`);
  expect((await t.http.post("/api/seats").send({ entry: t.codes.ada })).body.error.code).toBe("nothing-owed");
  expect(await t.state()).toEqual(before);
  await t.instructor.replay(match);
  await t.beat("bob", "ada");
  expect([await t.records(), (await spectator.untilEnded()).at(-1).winner]).toEqual([{ ada: "0-1", bob: "1-0" }, 2]);
  expect(ANSWERS.Tournaments.parse({ tournaments: await t.admin.listTournaments() }).tournaments).toMatchObject([
    { status: "finished" },
  ]);
});

test("a tournament that is over leaves memory, and comes back the same", async () => {
  const advance = useClocks();
  const t = await tournamentOf(["ada", "bob"], { games: 1 });
  await t.beat("ada", "bob");
  const before = await t.state();
  const isInMemory = () => t.control.hub.tournaments.isCode(t.codes.ada.slice(6));
  expect(isInMemory()).toBe(true);
  await advance(61_000);
  expect(isInMemory()).toBe(false);
  expect(await Promise.all([t.state(), t.state()])).toEqual([before, before]);
});

test("replaying a live match aborts it", async () => {
  const t = await tournamentOf(["ada", "bob"]);
  const { match } = await t.meet("ada", "bob");
  await t.instructor.replay(match);
  expect([(await t.ending(match)).reason, (await t.state()).owed]).toEqual(["aborted", 2]);
});

test("house bots play each other and many people at once, and go on after a crash", async () => {
  const t = await tournamentOf(["ada", "bob"], { bots: ["random", "random", "hunt"], games: 4 });
  await (await t.restart("crash")).restart("crash");
  await t.untilState(({ played }) => played === 12);
  const seats = [await t.enter("ada")];
  await seats[0].paired;
  seats.push(await t.enter("bob"));
  await seats[1].paired;
  const { standings, live } = await t.state();
  expect(live.map(({ entrants }) => entrants.includes(2))).toEqual([true, true]);
  expect(
    standings
      .filter(({ bot }) => bot)
      .map(({ name, played }) => `${name}: ${played}`)
      .sort(),
  ).toEqual(["hunt: 8", "random 2: 8", "random: 8"]);
});

test("a large field's standings are compressed if asked, and its ratings are exact once nothing is live", async () => {
  const t = await tournamentOf(Array.from({ length: 70 }, (_, number) => `e${number}`));
  const [first, second] = [await t.meet("e0", "e1"), await t.meet("e2", "e3")];
  await t.state();
  await first.e1.leave();
  expect((await t.state()).standings[0]).toMatchObject({ name: "e0", won: 1 });
  await second.e3.leave();
  const read = (encoding) => t.http.get(`/api/tournaments/${t.id}`).set("Accept-Encoding", encoding);
  const [zipped, plain] = [await read("gzip"), await read("identity")];
  expect([zipped.headers["content-encoding"], plain.headers["content-encoding"], zipped.body]).toEqual([
    "gzip",
    undefined,
    plain.body,
  ]);
  expect(plain.body.standings.filter(({ rating }) => rating > 1500).map(({ name }) => name)).toEqual(["e0", "e2"]);
});

test("in full play, a large field's ratings catch up with its results, also after a long time unread", async () => {
  const advance = useClocks();
  const t = await tournamentOf(Array.from({ length: 70 }, (_, number) => `e${number}`));
  const [first, second] = [await t.meet("e0", "e1"), await t.meet("e2", "e3"), await t.meet("e4", "e5")];
  const aboveMean = ({ standings }) => standings.filter(({ rating }) => rating > 1500).map(({ name }) => name);
  await t.state();
  await first.e1.leave();
  await advance(1001);
  await t.untilState((state) => aboveMean(state).includes("e0"));
  await second.e3.leave();
  await advance(3001);
  expect(aboveMean(await t.state())).toEqual(["e0", "e2"]);
});

test("an entrant is present only while it waits for news", async () => {
  const t = await tournamentOf(["ada", "bob"]);
  await t.seat({ entry: t.codes.ada });
  await t.enter("bob");
  await t.untilState(isPresent("bob"));
  expect(await t.entry("ada")).toMatchObject({ presence: "missing" });
});

test("a bad plan is refused with its cause, and makes nothing", async () => {
  const t = await tournamentOf(["ada", "bob"]);
  for (const [plan, status, cause] of [
    [{ name: "LAB5", entrants: [] }, 409, /already a tournament/],
    [{ name: " ", entrants: [] }, 400, /needs a name/],
    [{ name: "x", entrants: [{ name: "a" }, { name: "A" }] }, 400, /stands twice/],
    [{ name: "x", entrants: [{ name: "Battleship gateway" }] }, 400, /entrant 1/],
    [{ name: "x", entrants: [], bots: ["oracle"] }, 400, /random, hunt, density/],
    [{ name: "x", entrants: [], games: 0 }, 400, /games/],
    [{ name: "x", entrants: [{ name: "a", details: { essay: "x".repeat(3e6) } }] }, 413, /2097152/],
  ]) {
    const { body } = await t.http.post("/api/tournaments").set(AS_ADMIN).send(plan).expect(status);
    expect(body.error.message).toMatch(cause);
    expect(await t.admin.listTournaments()).toHaveLength(1);
  }
});

test("an unknown tournament is 404 everywhere", async () => {
  const t = await tournamentOf(["ada", "bob"]);
  for (const path of ["/api/tournaments/none", "/api/matches?tournament=none"]) await t.http.get(path).expect(404);
  await t.http.post("/api/tournaments/none/start").set(AS_ADMIN).expect(404);
  await expect(t.feed("?tournament=none")).rejects.toThrow(/404/);
});
