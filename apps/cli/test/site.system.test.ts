import { followMatch, getTournament, listMatches, openAdmin } from "@battleship/client";
import { tournamentRoom } from "@battleship/hub";
import { lastValueFrom, takeWhile, toArray } from "rxjs";
import { expect, test } from "vitest";
import { PASSWORD, usePostgres } from "../../../packages/store/test/postgres.ts";
import { SHIPS, until, WATER } from "../../gateway/test/rig.ts";
import { battleship } from "./run.ts";
import { CELLS, startDuel, startSite, untilAnswered } from "./site.ts";

const postgres = usePostgres();

/** PostgreSQL itself notes each event that is written by a connection that does not hold its match's shard. */
const WATCH_OWNERS = `
  CREATE TABLE trespasses (match text);
  CREATE FUNCTION check_owner() RETURNS trigger LANGUAGE plpgsql AS $$ DECLARE ids text[]; BEGIN
    IF TG_TABLE_NAME = 'log' THEN ids = ARRAY(SELECT json_array_elements(batches::json) ->> 0 FROM added);
    ELSE ids = ARRAY(SELECT match FROM added);
    END IF;
    INSERT INTO trespasses SELECT id FROM battleship.matches WHERE id = ANY (ids) AND shard NOT IN
      (SELECT objid::int FROM pg_locks WHERE locktype = 'advisory' AND classid = x'42534831'::int AND granted AND pid = pg_backend_pid());
    RETURN NULL;
  END $$;
  CREATE TRIGGER check_owner AFTER INSERT ON battleship.log REFERENCING NEW TABLE AS added EXECUTE FUNCTION check_owner();
  CREATE TRIGGER check_owner AFTER INSERT ON battleship.events REFERENCING NEW TABLE AS added EXECUTE FUNCTION check_owner()`;

/** Duels and a tournament, all through the balancer. `through` does something to the site while they play. */
async function busySite() {
  const site = await startSite(postgres, 3);
  await site.database.sql(WATCH_OWNERS);
  const plan = { name: "exam", entrants: [{ name: "ada" }, { name: "bob" }, { name: "cy" }], games: 200 };
  const { id, entrants } = await site.admin.createTournament(plan);
  await site.admin.tournament(id).start();
  const venues = [
    ["--gateway", site.url],
    ["--gateway", site.url],
    ["--tcp", `127.0.0.1:${site.tcpPort}`],
  ];
  const bots = entrants.map(({ code }, index) =>
    battleship(["bot", "--entry", code, "--strategy", "hunt", "--pace", 10, ...venues[index]]),
  );
  for (const bot of bots) await bot.says(/you play as/);
  const duels = await Promise.all(
    Array.from({ length: 8 }, (_, index) => startDuel(site, `room${index}`, index % 2 ? "tcp" : "http")),
  );
  const feeds = duels.map(({ match }) =>
    lastValueFrom(
      followMatch(site.url, match).pipe(
        takeWhile(({ type }) => type !== "ended", true),
        toArray(),
      ),
    ),
  );
  let shots = 0;

  async function through(trouble, mend = async () => {}) {
    const victim = await site.ownerOf(tournamentRoom(id));
    const { played } = await getTournament(site.url, id);
    for (const duel of duels) void duel.playTo(shots + 12);
    await until(() => duels[0].answered[0].length > shots + 1);
    shots += 12;
    await trouble(victim);
    await Promise.all(duels.map((duel) => duel.playTo(shots)));
    await untilAnswered(async () => (await getTournament(site.url, id)).played > played + 1);
    await mend(victim);
    await site.untilWhole();
  }

  /** Plays everything out, checks that nothing was lost or done twice, and gives the tournament's matches. */
  async function finish() {
    await site.admin.tournament(id).finish();
    await Promise.all(duels.map((duel) => duel.playTo(CELLS.length)));
    for (const [index, { match, answered }] of duels.entries()) {
      const events = await site.events(match);
      const shotsOf = (number) => events.filter(({ type, player }) => type === "shot" && player === number);
      expect(await feeds[index]).toEqual(events);
      expect(events.at(-1)).toMatchObject({ winner: 1, reason: "sunk" });
      expect([shotsOf(1), shotsOf(2)]).toMatchObject([CELLS, CELLS.slice(0, -1)]);
      expect([1, 2].map((number) => shotsOf(number).map(({ result }) => result !== "miss"))).toEqual(answered);
    }
    expect(await Promise.all(bots.map(({ done }) => done))).toMatchObject(
      Array(3).fill({ code: 0, stdout: expect.stringMatching(/exam has finished/) }),
    );
    const { matches } = await listMatches(site.url, { tournament: id, limit: 1000 });
    const winners = matches.map(({ players, winner }) => players[winner - 1]?.name);
    for (const { name, won, forfeited } of (await getTournament(site.url, id)).standings) {
      expect([won, forfeited]).toEqual([winners.filter((winner) => winner === name).length, 0]);
    }
    expect(await site.database.sql("TABLE trespasses")).toEqual([]);
    for (const { output } of site.gateways) {
      expect(output.stdout + output.stderr).not.toMatch(new RegExp(`"level":[56]0|${PASSWORD.slice(5)}`));
    }
    return matches;
  }
  return { site, through, finish };
}

test("matches and a tournament go on through a kill, a freeze, a cut and a restart of PostgreSQL", {
  timeout: 300_000,
}, async () => {
  const { through, finish } = await busySite();
  await through(
    (victim) => victim.stop("SIGKILL"),
    (victim) => victim.restart(),
  );
  await through(
    (victim) => victim.child.kill("SIGSTOP"),
    (victim) => victim.child.kill("SIGCONT") && victim.says(/joined the site again/),
  );
  await through(
    (victim) => victim.relay.cut(),
    (victim) => victim.relay.mend(),
  );
  await through(() => postgres.stop().then(postgres.start));
  await finish();
});

test("a player who is stuck at a frozen gateway does not lose on time", async () => {
  const site = await startSite(postgres, 2);
  await site.admin.setRoom({ name: "quick", turnTimeout: 2 });
  const owner = await site.ownerOf("quick");
  const passer = site.gateways.find((gateway) => gateway !== owner);
  await passer.player("ada", { password: "xyzzy?room=quick" });
  passer.child.kill("SIGSTOP");
  const { match } = await owner.seat({ room: "quick" });
  expect(await owner.ending(match)).toMatchObject({ winner: null, reason: "aborted" });
});

test("while the database is away, the balancer still takes a new connection, whose shot then waits", async () => {
  const site = await startSite(postgres, 2);
  const seat = await site.seat({ vs: "hunt" });
  await postgres.stop();
  await site.haproxy.says(/Running on backup/);
  const shot = seat.fire(WATER[0]);
  await postgres.start();
  expect((await shot).status).toBe(200);
});

test("a rolling restart with drain aborts no match", { timeout: 300_000 }, async () => {
  const { site, through, finish } = await busySite();
  for (const [index, gateway] of site.gateways.entries()) {
    const options = { password: `xyzzy?room=keyless${index}` };
    // One comes through the gateway that will drain, whoever owns the room.
    const players = [await gateway.player("ada", options), await site.player("bob", options)];
    await players[0].next();
    await through(async () => {
      await openAdmin(gateway.url, "admin").drain();
      await site.gateways[index].http.get("/healthz").expect(503);
      for (const [shot, cell] of SHIPS.entries()) {
        players[0].move(cell);
        await players[1].until(
          ({ tag, player }) =>
            (tag === "PlayerTurn" && player === 2) || (shot === 16 && tag === "PlayerFires" && player === 1),
        );
        players[1].move(WATER[shot]);
      }
      expect((await players[0].until(({ win }) => win)).at(-1).win).toBe(true);
      for (const { socket } of players) socket.destroy();
      expect((await gateway.done).code).toBe(0);
      await gateway.restart();
    });
  }
  expect((await finish()).map(({ reason }) => reason)).not.toContain("aborted");
});
