import { ALL_SHARDS } from "@battleship/hub";
import { expect, test } from "vitest";
import { Overview } from "./overview.ts";
import { shardsToRelease, shardsToTake } from "./shard-plan.ts";

const LONG_AGO = Number.NEGATIVE_INFINITY;

/** Gateways that act on one survey each beat, with locks that go to whoever asks first. */
function siteOf(count, costs = new Map()) {
  const owners = ALL_SHARDS.map(() => null);
  const members = Array.from({ length: count }, (_, index) => ({ id: index + 1, isLive: true, isDraining: false }));
  const survey = () => structuredClone({ members, owners, uptimeMs: 1e9 });
  const overview = new Overview(survey(), 0);
  const heldBy = (id) => ALL_SHARDS.filter((shard) => owners[shard] === id);
  let now = 0;
  function run(ms, reconnectedAt = LONG_AGO) {
    for (const end = now + ms; now < end; now += 250) {
      overview.update(survey(), now, reconnectedAt);
      for (const { id, isDraining } of members.filter(({ isLive }) => isLive)) {
        const holder = { id, isDraining, held: new Set(heldBy(id)), costsOfMoving: () => costs };
        const isFree = (shard) => !members[owners[shard] - 1]?.isLive;
        for (const shard of shardsToRelease(overview, holder)) owners[shard] = null;
        for (const shard of shardsToTake(overview, holder).filter(isFree)) owners[shard] = id;
      }
    }
    return members.map(({ id }) => heldBy(id).length);
  }
  return { members, owners, run, now: () => now };
}

test.each([1, 2, 3, 7, 100])("%i gateways share the shards out, and then leave them be", (count) => {
  const { run, owners } = siteOf(count);
  expect(Math.max(...run(1000))).toBe(Math.ceil(256 / count));
  const settled = [...owners];
  run(5000);
  expect([settled.includes(null), owners]).toEqual([false, settled]);
});

test("a lost gateway has a moment to come back, and longer just after the database has been away", () => {
  const { run, members, now } = siteOf(3);
  const before = run(1000);
  members[0].isLive = false;
  expect(run(2750, now())).toEqual(before);
  members[0].isLive = true;
  run(250);
  members[0].isLive = false;
  expect([run(1500), run(500)]).toEqual([before, [0, 128, 128]]);
});

test("a newcomer gets nothing that costs a connection, and a drain gives up all but what costs a match", () => {
  const costs = new Map(
    ALL_SHARDS.map((shard) => [shard, shard < 10 ? "a match" : shard < 200 ? "a connection" : "a retry"]),
  );
  const { run, members } = siteOf(1, costs);
  run(500);
  members.push({ id: 2, isLive: true, isDraining: false });
  expect(run(2000)).toEqual([200, 56]);
  members[0].isDraining = true;
  expect(run(2000)).toEqual([10, 246]);
  members[1].isDraining = true;
  expect(run(2000)).toEqual([10, 246]);
});
