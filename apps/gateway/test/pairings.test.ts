import { expect, test } from "vitest";
import { FLEET, rig, SHIPS, turn, WATER } from "./rig.ts";

const SINKS = { 4: "C", 8: "B", 11: "R", 14: "S", 16: "D" };

/** Each joins, and gives a function that fires a plan and returns what the player was told. */
const PLAYERS = {
  async tcp(gateway, name) {
    const client = await gateway.player(name);
    return async (plan) => {
      const told = [];
      for (const cell of plan) {
        await client.until((message) => message.tag === "PlayerTurn" && message.player === client.welcome.role);
        client.move(cell);
        const { hit, sunk } = await client.next();
        told.push(sunk ? "sunk" : hit ? "hit" : "miss");
      }
      return told;
    };
  },
  async http(gateway, name) {
    const seat = await gateway.seat({ name });
    return async (plan) => {
      const told = [];
      for (const [index, cell] of plan.entries()) {
        const { text } = await seat.fire(cell);
        told.push({ "hit=0": "miss", "hit=1": "hit", [`hit=1&sink=${SINKS[index]}`]: "sunk" }[text]);
      }
      return told;
    };
  },
};

test.each([
  ["tcp", "tcp"],
  ["tcp", "http"],
  ["http", "tcp"],
  ["http", "http"],
])("%s plays %s, and an observer and a spectator see the same match", async (...protocols) => {
  const gateway = await rig();
  const spectator = await gateway.feed();
  const observer = await gateway.hello("eye", { role: "observer" });
  const first = await PLAYERS[protocols[0]](gateway, "first");
  const second = await PLAYERS[protocols[1]](gateway, "second");

  const results = SHIPS.map((_, index) => (index in SINKS ? "sunk" : "hit"));
  expect(await Promise.all([first(SHIPS), second(WATER.slice(0, 16))])).toEqual([results, Array(16).fill("miss")]);

  const shots = SHIPS.flatMap((cell, index) => [
    { player: 1, ...cell, result: results[index] },
    { player: 2, ...WATER[index], result: "miss" },
  ]).slice(0, -1);
  const events = await spectator.untilEnded();
  expect(events).toMatchObject([
    {
      type: "started",
      seq: 1,
      players: [
        { name: "first", protocol: protocols[0] },
        { name: "second", protocol: protocols[1] },
      ],
    },
    ...shots.map((shot, index) => ({ type: "shot", seq: index + 2, ...shot })),
    { type: "ended", winner: 1, reason: "sunk", fleets: [FLEET, FLEET] },
  ]);
  expect(await gateway.events(events[0].match)).toEqual(events);
  expect(await observer.until(({ win }) => win)).toMatchObject([
    { tag: "config" },
    { tag: "ok" },
    ...shots.flatMap(({ result, ...shot }) => [
      turn(shot.player),
      { ...shot, hit: result !== "miss", sunk: result === "sunk" },
    ]),
  ]);
});

test("when many TCP players fire in one commit, each has its result though no opponent answers", async () => {
  const gateway = await rig();
  const shooters = [];
  for (let match = 0; match < 20; match++) {
    shooters.push(await gateway.player("first"));
    await gateway.player("second");
    expect(await shooters[match].next()).toEqual(turn(1));
  }
  for (const shooter of shooters) shooter.move(SHIPS[0]);
  for (const shooter of shooters)
    expect([await shooter.next(), await shooter.next()]).toMatchObject([{ hit: true }, turn(2)]);
});

test("many matches in many rooms run at once without mixing", async () => {
  const gateway = await rig();
  const rooms = Array.from({ length: 20 }, (_, index) => `room ${index}`);
  await Promise.all(
    rooms.map(async (room, index) => {
      const client = await gateway.player(room, { password: `xyzzy?room=${encodeURIComponent(room)}` });
      const seat = await gateway.seat({ room });
      client.move(WATER[index]);
      await seat.fire(SHIPS[0]);
      expect(await seat.state()).toMatchObject({ players: [{ name: room }, {}], shots: { own: [WATER[index]] } });
    }),
  );
  expect((await gateway.http.get("/api/matches")).body.matches).toEqual([]);
});

test.each(["random", "hunt", "density"])("vs=%s seats a bot that plays the match out", async (vs) => {
  const gateway = await rig();
  const bystander = await gateway.seat();
  const seat = await gateway.seat({ vs });
  for (const cell of WATER) if ((await seat.fire(cell)).status !== 200) break;
  for (const cell of SHIPS) await seat.fire(cell);
  expect(await seat.state()).toMatchObject({
    player: 1,
    players: [{}, { name: vs, protocol: "bot" }],
    result: { reason: "sunk" },
  });
  expect((await bystander.state()).phase).toBe("waiting");
});
