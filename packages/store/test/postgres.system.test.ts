import { ALL_SHARDS, shardOf } from "@battleship/hub";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { relayTo } from "../../../apps/gateway/test/relay.ts";
import { Database, Membership, Superseded } from "../src/postgres/index.ts";
import { journalContract } from "./contract.ts";
import { usePostgres } from "./postgres.ts";
import { eventsOf, scribe } from "./scribe.ts";

const postgres = usePostgres();

async function member(url) {
  const membership = await Membership.join(new Database(url), { host: "127.0.0.1", port: 1 }, undefined);
  onTestFinished(() => membership.close());
  return membership;
}

/** Ends a member as a crash would, and gives another that has taken all the shards. */
async function successorOf(former, url) {
  former.close();
  const next = await member(url);
  while (next.session.held.size < ALL_SHARDS.length) {
    await next.take(ALL_SHARDS.filter((shard) => !next.session.held.has(shard)));
  }
  return next;
}

describe("the contract", () =>
  journalContract(async () => {
    const { url } = await postgres.newDatabase();
    const first = await member(url);
    await first.take(ALL_SHARDS);
    return { journal: first.journal, reopen: async () => (await successorOf(first, url)).journal };
  }));

test("gateways that start together make the schema once, and each shard goes to one of them", async () => {
  const { url } = await postgres.newDatabase();
  const members = await Promise.all([1, 2, 3].map(() => member(url)));
  const taken = await Promise.all(members.map((one) => one.take(ALL_SHARDS)));
  expect(taken.flat().sort((a, b) => a - b)).toEqual(ALL_SHARDS);
  const { members: rows, epochs } = await members[0].survey();
  expect([
    rows.map(({ isLive }) => isLive),
    new Set(epochs),
    new Set(members.map(({ secret }) => secret)).size,
  ]).toEqual([[true, true, true], new Set([1]), 1]);
});

test("a newer schema is refused untouched, and so is an encoding that cannot hold every name", async () => {
  const { url, sql } = await postgres.newDatabase();
  (await member(url)).close();
  await sql("UPDATE battleship.site SET version = 99");
  const before = await sql("TABLE battleship.gateways");
  await expect(member(url)).rejects.toThrow(/version 99, newer than this gateway's 2/);
  expect(await sql("TABLE battleship.gateways")).toEqual(before);
  const latin = await postgres.newDatabase("ENCODING LATIN1 TEMPLATE template0");
  await expect(member(latin.url)).rejects.toThrow(/encoding is LATIN1/);
});

test("an older schema is upgraded only once its gateways have stopped, and keeps its matches", async () => {
  const { url, sql } = await postgres.newDatabase();
  const old = await member(url);
  const { start, written } = scribe(old.journal);
  await start("m");
  await sql("DROP TABLE battleship.log; UPDATE battleship.site SET version = 1");
  await expect(member(url)).rejects.toThrow(/older gateways are using it/);
  old.close();
  const next = await vi.waitFor(() => member(url), 10_000);
  expect([await eventsOf(next.journal, "m"), await sql("TABLE battleship.log")]).toEqual([written.get("m"), []]);
});

/** A member whose way to the database can lose what it carries. */
async function memberBehindRelay() {
  const database = await postgres.newDatabase();
  const relay = await relayTo(postgres.port);
  const membership = await member(database.urlThrough(new URL(relay.url).port));
  await membership.take([0, 1]);
  return { database, relay, membership, link: relay.links[0], ...scribe(membership.journal) };
}

test.each(["its answer", "the commit itself"])("a commit is made once when %s is lost", async (lost) => {
  const { membership, link, start, say, written } = await memberBehindRelay();
  await start("m");
  const drop = () => [link.client, link.gateway].map((socket) => socket.destroy());
  if (lost === "its answer") link.gateway.prependOnceListener("data", drop);
  else link.client.prependOnceListener("data", drop);
  await say("m", ["once"]);
  await say("m", ["and on"]);
  expect([await eventsOf(membership.journal, "m"), membership.session.reconnectedAt > 0]).toEqual([
    written.get("m"),
    true,
  ]);
});

test.each(["is given up", "is lost"])(
  "logged shots are all there when their shard %s, again and again",
  async (how) => {
    const { url } = await postgres.newDatabase();
    let owner = await member(url);
    await owner.take(ALL_SHARDS);
    const { start, shoot, say, written } = scribe({ commit: (changes) => owner.journal.commit(changes) });
    for (const id of "ab") await start(id);
    const others = [await member(url), owner];
    for (const round of [0, 1, 2, 3]) {
      for (const id of "ababa") await shoot(id);
      await say("b", ["between"]);
      await shoot("b");
      if (how === "is lost") {
        owner = await successorOf(owner, url);
      } else {
        await owner.release([shardOf("")]);
        owner = others[round % 2];
        await owner.take([shardOf("")]);
      }
      for (const [id, events] of written) expect(await eventsOf(owner.journal, id)).toEqual(events);
    }
  },
);

test("a commit that comes during a hand-over does not file the leaving match again", async () => {
  const { url } = await postgres.newDatabase();
  const owner = await member(url);
  await owner.take([shardOf("slow"), shardOf("busy")]);
  const { start, shoot, say, written } = scribe(owner.journal);
  for (const id of ["slow", "busy"]) await start(id, id);
  await shoot("slow");
  // This much makes the slow match's shot the oldest in a log that is too long.
  await Promise.all([owner.release([shardOf("slow")]), say("busy", Array(40).fill("x".repeat(60_000)))]);
  expect(await eventsOf(owner.journal, "slow")).toEqual(written.get("slow"));
});

test("a lost gateway's log stays until the last of its shards is taken, and then goes", async () => {
  const { url, sql } = await postgres.newDatabase();
  const first = await member(url);
  await first.take([shardOf("x"), shardOf("y")]);
  const { start, shoot, written } = scribe(first.journal);
  for (const id of "xy") await start(id, id);
  for (const id of "xyxy") await shoot(id);
  first.close();
  for (const id of "xy") {
    const next = await member(url);
    while ((await next.take([shardOf(id)])).length === 0);
    expect(await eventsOf(next.journal, id)).toEqual(written.get(id));
  }
  await member(url);
  expect(await sql("TABLE battleship.log")).toEqual([]);
});

test("a shot cannot be read before its commit, and the log stays short behind a match that never ends", async () => {
  const { url, sql } = await postgres.newDatabase();
  const { journal } = await member(url);
  const { start, shoot, written } = scribe(journal);
  await start("m");
  let isCommitted = false;
  shoot("m").then(() => (isCommitted = true));
  expect([await journal.events("m", 1), isCommitted]).toEqual([written.get("m").slice(1), true]);
  for (let shot = 0; shot < 700; shot++) await shoot("m");
  expect((await sql("TABLE battleship.log")).length).toBeLessThan(300);
  expect(await eventsOf(journal, "m")).toEqual(written.get("m"));
});

test("a gateway that has lost a shard to another can never commit again, even once it is free", async () => {
  const { database, relay, membership, link, start } = await memberBehindRelay();
  const other = await member(database.url);
  expect(await other.take([1, 2])).toEqual([2]);
  relay.cut();
  link.gateway.destroy();
  while ((await other.take([1])).length === 0);
  await other.release([1]);
  relay.mend();
  link.client.destroy();
  await expect(start("m")).rejects.toThrow(Superseded);
  expect([await other.journal.match("m"), membership.journal.isCurrent()]).toEqual([undefined, false]);
});

test("a database that has forgotten an answered commit is not played on from memory", async () => {
  const { database, link, start, say } = await memberBehindRelay();
  await start("m");
  await database.sql("UPDATE battleship.gateways SET commits = 0");
  link.client.destroy();
  await expect(say("m", ["after"])).rejects.toThrow(Superseded);
});

test("a full disk is waited out on the same connection, and leaves no lock behind", async () => {
  const { url, sql } = await postgres.newDatabase();
  const [first, second] = [await member(url), await member(url)];
  await sql(`CREATE SEQUENCE tries;
    CREATE FUNCTION fill() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
      IF nextval('tries') < 3 THEN RAISE disk_full; END IF;
      RETURN NEW;
    END $$;
    CREATE TRIGGER fill BEFORE UPDATE ON battleship.shards FOR EACH ROW EXECUTE FUNCTION fill()`);
  await first.release(await first.take([0]));
  expect([await second.take([0]), first.session.reconnectedAt]).toEqual([[0], Number.NEGATIVE_INFINITY]);
});

test("commits are synced even where the database's default is not to", async () => {
  const { name, url, sql } = await postgres.newDatabase();
  await sql(`ALTER DATABASE ${name} SET synchronous_commit = off`);
  const { rows } = await (await member(url)).session.run((client) => client.query("SHOW synchronous_commit"));
  expect(rows).toEqual([{ synchronous_commit: "on" }]);
});
