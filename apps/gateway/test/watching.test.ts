import { describe, expect, test } from "vitest";
import { describeApi } from "../src/api/openapi.ts";
import { ANSWERS } from "../src/api/openapi-shapes.ts";
import { boardOf, FLEET, KEY, raw, rig, SHIPS, useClocks, WATER } from "./rig.ts";
import { storedText } from "./tournament-rig.ts";

const seqs = (events) => events.map(({ seq }) => seq);
const upTo = (count, from = 1) => Array.from({ length: count - from + 1 }, (_, index) => from + index);

describe("the feed", () => {
  test("spectators who join at any moment get every event once", async () => {
    const gateway = await rig();
    const [ada, bob] = [await gateway.seat({ room: "lab" }), await gateway.seat({ room: "lab" })];
    const joining = [];
    for (const [index, cell] of SHIPS.entries()) {
      if (index < 15) joining.push(gateway.feed("?room=lab"));
      joining.push(gateway.feed(`?match=${bob.match}`));
      await Promise.all([ada.fire(cell), bob.fire(WATER[index]), index === 14 && Promise.all(joining)]);
    }
    for (const spectator of await Promise.all(joining)) expect(seqs(await spectator.untilEnded())).toEqual(upTo(35));
  });

  test("after resumes behind or ahead of the match, and the feed closes when the match does", async () => {
    const advance = useClocks();
    const gateway = await rig();
    const [ada, bob] = [await gateway.seat(), await gateway.seat()];
    await ada.fire(WATER[0]);
    const [behind, ahead] = [
      await gateway.feed(`?match=${bob.match}&after=1`),
      await gateway.feed(`?match=${bob.match}&after=3`),
    ];
    await bob.fire(WATER[0]);
    await ada.leave();
    expect([seqs(await behind.untilEnded()), seqs(await ahead.untilEnded())]).toEqual([[2, 3, 4], [4]]);
    await advance(5000);
    expect(await behind.closed).toBe(1000);
    expect(seqs(await (await gateway.feed(`?match=${bob.match}&after=2`)).untilEnded())).toEqual([3, 4]);
  });

  test("a room shows neither other rooms nor the last chat of a match that was already over", async () => {
    const gateway = await rig();
    const over = await gateway.seat({ vs: "random" });
    await over.leave();
    const spectator = await gateway.feed();
    await over.say("bye").expect(204);
    await gateway.seat({ room: "secret", vs: "random" });
    const { match } = await gateway.seat({ vs: "random" });
    expect(await spectator.until(Boolean)).toMatchObject([{ match, type: "started" }]);
  });

  test("a bad query or an unknown match is refused", async () => {
    const { feed } = await rig();
    for (const [query, status] of [
      ["?match=none", 404],
      ["?match=a&after=-1", 400],
      ["?after=1", 400],
      ["?room=a&match=b", 400],
      ["/more", 404],
    ])
      await expect(feed(query), query).rejects.toThrow(`${status}`);
  });

  test("spectators far behind a flood cost little memory; one that reads gets it all, and one that does not is closed", async () => {
    const advance = useClocks();
    const gateway = await rig({ limits: { chatBytes: 2 ** 30, chatBurst: 1e6 } });
    const [slow, stuck, keen] = [await gateway.feed(), await gateway.feed(), await gateway.feed()];
    for (const { socket } of [slow, stuck]) socket.pause();
    const ada = await gateway.player("ada", { password: "xyzzy?vs=random" });
    let lines = 0;
    async function flood(count) {
      for (const end = lines + count; lines < end; lines++) {
        ada.say("x".repeat(60_000));
        await ada.until(({ text }) => text);
      }
    }
    // The system's own buffers take some megabytes before the gateway's begin to fill. The limit is 4 MiB more.
    while ((await gateway.metric("battleship_unsent_bytes")) === 0) await flood(20);
    await flood(80);
    ada.move(WATER[0]);
    expect(seqs(await keen.until(({ type }) => type === "shot")).slice(0, lines + 2)).toEqual(upTo(lines + 2));
    expect((await gateway.metric("battleship_unsent_bytes")) / 2).toBeLessThan(512 * 1024);

    const { match } = await gateway.seat({ vs: "random" });
    slow.socket.resume();
    const events = await slow.until(({ type }) => type === "shot");
    expect(seqs(events.filter((event) => event.match !== match)).slice(0, lines + 2)).toEqual(upTo(lines + 2));
    // The other match did not have to wait for the flood.
    expect(events.findIndex((event) => event.match === match)).toBeOneOf(upTo(lines - 50));

    await advance(5000);
    stuck.socket.resume();
    const got = seqs(await stuck.untilEnded());
    expect([got, got.length < lines, await stuck.closed]).toEqual([upTo(got.length), true, 1008]);
  });
});

describe("the match API", () => {
  test("lists by status and by page, in the shapes that the OpenAPI document gives", async () => {
    const advance = useClocks();
    const { http, seat } = await rig();
    const seats = [
      await seat({ vs: "random" }),
      await seat({ vs: "random" }),
      await seat({ vs: "random", port: true }),
    ];
    await seats[0].fire(WATER[0]);
    await seats[0].say("hello");
    await seats[0].leave();
    const get = async (path, shape) =>
      ANSWERS[shape].parse((await http.get(path).auth("admin", { type: "bearer" })).body);
    const ids = async (query) => (await get(`/api/matches?${query}`, "Matches")).matches.map(({ id }) => id);
    const [oldest, middle, newest] = seats.map(({ match }) => match);

    expect([await ids("status=live"), await ids("status=ended")]).toEqual([[newest, middle], [oldest]]);
    const { next } = await get("/api/matches?limit=2", "Matches");
    expect(await get(`/api/matches?limit=2&cursor=${next}`, "Matches")).toMatchObject({
      matches: [{ id: oldest }],
      next: null,
    });
    expect(await get(`/api/matches/${oldest}`, "Match")).toMatchObject({
      status: "ended",
      winner: 2,
      reason: "resigned",
    });
    expect((await get(`/api/matches/${oldest}/events?after=1`, "Events"))[0]).toMatchObject({ seq: 2, type: "shot" });
    expect((await get(`/api/matches/${newest}/fleets`, "Fleets")).fleets[0]).toEqual(FLEET);
    expect((await get(`${seats[0].path}state`, "State")).phase).toBe("ended");
    expect((await get("/api/room", "Room")).strategies).toContain("hunt");
    expect((await get("/healthz", "Health")).status).toBe("ok");
    for (const { leave } of [seats[2], seats[1]]) await advance(1).then(leave);
    expect([await ids("order=end"), await ids(`order=end&cursor=${middle}`)]).toEqual([
      [middle, newest, oldest],
      [newest, oldest],
    ]);
    for (const path of ["matches?limit=0", "matches?cursor=x", "matches?status=old", "matches/%zz"]) {
      expect((await get(`/api/${path}`, "Error")).error.code).toBe("bad-request");
    }
    expect((await get("/api/matches/none/events", "Error")).error.code).toBe("not-found");
  });

  test("docs/openapi.json is current", async () => {
    await expect(`${JSON.stringify(describeApi(), null, 1)}\n`).toMatchFileSnapshot("../../../docs/openapi.json");
  });

  test("the OpenAPI document gives the media types that a shot and a page are answered in", async () => {
    const { http, seat } = await rig();
    const { path } = await seat({ vs: "random" });
    const { paths } = describeApi();
    const [shot, page] = [paths["/seats/{token}/"].post, paths["/seats/{token}/{page}"].get];
    for (const [{ responses }, request] of [
      [shot, http.post(`${path}?x=1&y=1`)],
      [shot, http.post(`${path}?x=1&y=1`)],
      [shot, http.post(`${path}?x=2&y=1`).set("Origin", "https://other.example")],
      [page, http.get(`${path}own_board.html`)],
      [page, http.get("/seats/none/own_board.txt")],
    ]) {
      const { status, type } = await request;
      expect(Object.keys((responses[status] ?? responses.default).content)).toContain(type);
    }
  });

  test("metrics count by protocol", async () => {
    const gateway = await rig();
    await gateway.feed();
    const [seat, ada] = [await gateway.seat(), await gateway.player("ada")];
    await seat.fire(WATER[0]);
    await seat.fire(WATER[0]);
    await ada.next();
    expect((await gateway.http.get("/metrics")).text.split("\n")).toEqual(
      expect.arrayContaining([
        'battleship_connections{protocol="tcp"} 1',
        'battleship_connections{protocol="feed"} 1',
        'battleship_seats{protocol="http"} 1',
        "battleship_matches_live 1",
        'battleship_shots_total{protocol="http"} 1',
        'battleship_refusals_total{protocol="http",code="repeated"} 1',
        expect.stringMatching(/^battleship_commit_seconds_count [1-9]/),
        "# TYPE battleship_event_loop_delay_seconds summary",
        expect.stringMatching(/^battleship_event_loop_delay_seconds{quantile="0.99"} /),
      ]),
    );
  });
});

describe("secrets", () => {
  async function publicSurfaces(fleet) {
    useClocks();
    const gateway = await rig();
    const room = "private-room";
    const password = `xyzzy?room=${room}&key=${KEY}`;
    const [observer, spectator] = [
      await gateway.hello("eye", { role: "observer", password }),
      await gateway.feed(`?room=${room}`),
    ];
    const ada = await gateway.player("ada", { password, fleet });
    const bob = await gateway.seat({ room, port: true, board: boardOf(fleet) });
    for (const cell of [SHIPS[0], SHIPS[15], SHIPS[16], WATER[0]]) {
      ada.move(cell);
      await bob.fire(cell);
    }
    await bob.say("end");
    const paths = [
      `/api/matches?room=${room}`,
      `/api/matches/${bob.match}`,
      `/api/matches/${bob.match}/events`,
      `/api/matches/${bob.match}/fleets`,
      `${bob.path}opponent_board.html`,
    ];
    const surfaces = JSON.stringify([
      await observer.until(({ text }) => text),
      await ada.until(({ text }) => text),
      await spectator.until(({ text }) => text),
      await Promise.all(paths.map(async (path) => (await gateway.http.get(path)).text)),
      await raw(bob.port, "GET /own_board.html HTTP/1.1\r\n\r\n"),
    ]);
    const token = bob.path.split("/")[2];
    for (const secret of [token, KEY, room, "127.0.0.1"])
      expect(surfaces + (await gateway.http.get("/metrics")).text).not.toContain(secret);
    for (const secret of [token, KEY])
      expect([storedText(gateway.data), ...gateway.logged].join()).not.toContain(secret);
    return surfaces.replaceAll(bob.match, "ID").replaceAll(/\d{13}/g, "TIME");
  }

  test("two matches that differ only in ships not yet hit look the same on every public surface", async () => {
    const moved = FLEET.with(0, { row: 0, col: 0, vertical: false })
      .with(1, { row: 6, col: 9, vertical: true })
      .with(3, { row: 8, col: 2, vertical: false });
    expect(await publicSurfaces(moved)).toBe(await publicSurfaces(FLEET));
  });

  test("the referee's view needs the admin token", async () => {
    const { http, seat } = await rig();
    const path = `/api/matches/${(await seat({ vs: "random" })).match}/fleets`;
    await http.get(path).expect(401).expect("WWW-Authenticate", "Bearer");
    await http.get(path).auth("admin2", { type: "bearer" }).expect(401);
    await http.get(path).auth("admin", { type: "bearer" }).expect(200);
  });
});

describe("other sites", () => {
  test.each([
    { Origin: "https://other.example" },
    { Origin: "null" },
    { "Sec-Fetch-Site": "cross-site" },
    { "Sec-Fetch-Site": "same-site" },
    { Origin: "http://rebound.example", Host: "rebound.example", "X-Forwarded-For": "127.0.0.2" },
  ])("can change nothing with %j", async (headers) => {
    const { http, seat } = await rig();
    const { path, port, state } = await seat({ vs: "random", port: true });
    for (const request of ["/api/seats", "/?x=1&y=1", `${path}?x=1&y=1`, `${path}chat`])
      await http.post(request).set(headers).expect(403);
    await http.delete(path).set(headers).expect(403);
    const lines = Object.entries(headers).map((header) => `${header.join(": ")}\r\n`);
    expect(await raw(port, `GET /x=1&y=1 HTTP/1.1\r\n${lines.join("")}\r\n`)).toMatch(/^HTTP\/1.1 403/);
    expect(await state()).toMatchObject({ phase: "playing", shots: { opponent: [] } });
  });

  test("may watch only if allowed, and even then read no seat and no fleet", async () => {
    const { http, feed, seat } = await rig({ allowedOrigins: ["https://friend.example"] });
    const { path, match } = await seat({ vs: "random" });
    const allowed = async (url, origin) =>
      (await http.get(url).set("Origin", origin)).headers["access-control-allow-origin"] === origin;
    expect(await allowed(`/api/matches/${match}/events`, "https://friend.example")).toBe(true);
    expect(await allowed("/api/matches", "https://other.example")).toBe(false);
    expect(await allowed(`/api/matches/${match}/fleets`, "https://friend.example")).toBe(false);
    expect(await allowed(`${path}state`, "https://friend.example")).toBe(false);
    await feed("", { origin: "https://friend.example" });
    await expect(feed("", { origin: "https://other.example" })).rejects.toThrow("403");
  });

  test("the public URL is this site, and seats are given under it", async () => {
    const { http } = await rig({ publicUrl: new URL("https://games.example/ships/") });
    await http
      .post("/api/seats")
      .set("Origin", "https://games.example")
      .expect(201, /"https:\/\/games.example\/ships\/seats\//);
  });
});
