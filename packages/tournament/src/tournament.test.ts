import { seededRandom } from "@battleship/core";
import fc from "fast-check";
import { expect, test } from "vitest";
import {
  allPairs,
  decideTournament,
  digitsOfCode,
  foldTournament,
  isMeantAsCode,
  makeCode,
  nextMatch,
  scoresOf,
  statusOf,
} from "./index.ts";
import { rate } from "./ratings.ts";

const NONE_LIVE = () => 0;

function started(count, games = 2) {
  const tournament = foldTournament(undefined, { type: "created", id: "t", name: "lab", games });
  const run = (command) => {
    const events = decideTournament(tournament, command, (name) => `hash of ${name}`);
    for (const event of events.value ?? []) foldTournament(tournament, event);
    return events;
  };
  /** Plays the next match of two entrants, if they owe one. With no winner it is aborted. */
  function play(a, b, winner, reason = "sunk") {
    const pair = nextMatch(tournament, tournament.entrants[a], tournament.entrants[b], NONE_LIVE);
    if (!pair) return undefined;
    const [match, entrants] = [`m${tournament.results.size}`, pair.map(({ number }) => number)];
    foldTournament(tournament, {
      type: "played",
      match,
      entrants,
      winner: entrants.indexOf(winner) + 1 || null,
      reason,
    });
    return match;
  }
  run({ type: "add", entrants: Array.from({ length: count }, (_, number) => ({ name: `e${number}` })) });
  run({ type: "start" });
  const playAll = (choose = Math.min) => {
    for (const [a, b] of allPairs([...tournament.entrants.keys()])) while (play(a, b, choose(a, b)));
  };
  return { tournament, run, play, playAll, scores: () => scoresOf(tournament) };
}

test("whatever happens, the running counts equal a count of the results", () => {
  const who = fc.nat(5);
  const step = fc.oneof(
    { weight: 8, arbitrary: fc.record({ type: fc.constant("play"), a: who, b: who, winner: fc.nat(2) }) },
    fc.record({ type: fc.constantFrom("withdraw", "add", "replay"), a: who }),
  );
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 3 }), fc.array(step, { minLength: 30, maxLength: 80 }), (games, steps) => {
      const { tournament, run, play } = started(3, games);
      const { entrants, results } = tournament;
      for (const { type, a, b, winner } of steps) {
        if (type !== "play") run({ type, name: `e${a}`, entrants: [{ name: `e${a}` }], match: `m${a}` });
        else if (entrants[a] && entrants[b]) play(a, b, [a, b, null][winner]);
      }
      const counted = [...results.values()].filter(({ counts }) => counts);
      const between = (a, b) =>
        counted.filter((one) => one.entrants.includes(a.number) && one.entrants.includes(b.number));
      for (const entrant of entrants) {
        const others = entrants.filter((other) => other !== entrant && !other.isWithdrawn && !entrant.isWithdrawn);
        expect(entrant.won).toBe(counted.filter((one) => one.entrants[one.winner - 1] === entrant.number).length);
        expect(entrant.unsettled).toBe(others.reduce((sum, other) => sum + games - between(entrant, other).length, 0));
        for (const other of others) expect(between(entrant, other).length).toBeLessThanOrEqual(games);
      }
      expect(2 * tournament.unsettled).toBe(entrants.reduce((sum, { unsettled }) => sum + unsettled, 0));
      expect(tournament.played).toBe(counted.length);
    }),
    { seed: 14, numRuns: 200 },
  );
});

test.each([1, 2, 3, 5].flatMap((games) => [2, 3, 4, 7, 24].map((count) => [games, count])))(
  "with %i games and %i entrants, everyone fires first in half of their matches",
  (games, count) => {
    const { tournament, playAll } = started(count, games);
    playAll();
    const results = [...tournament.results.values()];
    expect(results).toHaveLength((games * count * (count - 1)) / 2);
    for (let number = 0; number < count; number++) {
      const firsts = results.filter(({ entrants }) => entrants[0] === number).length;
      expect(Math.abs(firsts - (games * (count - 1)) / 2)).toBeLessThanOrEqual(0.5);
    }
    expect(statusOf(tournament)).toBe("finished");
  },
);

test("a match that is aborted or replayed is owed again, with the same player first", () => {
  const { tournament, run, play, scores } = started(2);
  play(0, 1, null, "aborted");
  const replayed = play(0, 1, 0);
  play(0, 1, 0);
  run({ type: "replay", match: replayed });
  expect([statusOf(tournament), tournament.unsettled]).toEqual(["running", 1]);
  expect(run({ type: "replay", match: replayed }).code).toBe("conflict");
  play(0, 1, 1);
  expect([...tournament.results.values()].map(({ entrants, counts }) => [entrants[0], counts])).toEqual([
    [0, false],
    [0, false],
    [1, true],
    [0, true],
  ]);
  expect(scores().map(({ place, won }) => [place, won])).toEqual([
    [1, 1],
    [1, 1],
  ]);
});

test("rank is by wins, then by wins among those tied, and what is left shares a place", () => {
  const { play, scores } = started(6, 1);
  for (const [winner, loser] of ["10", "03", "04", "15", "23", "34", "42"].map((pair) => [...pair].map(Number))) {
    play(winner, loser, winner);
  }
  expect(scores().map(({ name, place }) => `${place} ${name}`)).toEqual([
    "1 e1",
    "2 e0",
    "3 e2",
    "3 e3",
    "3 e4",
    "6 e5",
  ]);
});

test("an opponent's forfeit is a plain win, and a loss only for the one who forfeits", () => {
  const [byForfeit, bySinking] = ["timeout", "sunk"].map((reason) => {
    const { play, scores } = started(3);
    play(0, 1, 0, reason);
    return scores();
  });
  expect(byForfeit[0]).toEqual(bySinking[0]);
  expect(byForfeit[1]).toMatchObject({ name: "e1", lost: 1, forfeited: 1 });
});

test("withdrawing and coming back keeps the losses, and owes only what was left", () => {
  const { tournament, run, play, scores } = started(3);
  play(0, 1, 0);
  const before = scores();
  run({ type: "withdraw", name: " E1 " });
  expect(tournament.unsettled).toBe(2);
  expect(run({ type: "add", entrants: [{ name: "e1" }] }).value.map(({ type }) => type)).toEqual([
    "readmitted",
    "coded",
  ]);
  expect([scores(), tournament.unsettled]).toEqual([before, 5]);
});

test("it finishes when all withdraw, and what was cancelled is unplayed", () => {
  const { tournament, run, play, scores } = started(3);
  play(0, 1, 0);
  for (const name of ["e0", "e1", "e2"]) run({ type: "withdraw", name });
  expect(statusOf(tournament)).toBe("finished");
  expect(scores().map(({ unplayed }) => unplayed)).toEqual([3, 3, 4]);
});

test.each([
  [{ entrants: [{ name: "Zoë" }, { name: " zoe\u0308" }] }, /stands twice/],
  [{ entrants: [{ name: "E0" }] }, /already an entrant/],
  [{ entrants: [{ name: " " }] }, /empty/],
  [{ entrants: [{ name: "Entry-level" }] }, /entry-/],
  [{ entrants: [], bots: Array(499).fill("hunt") }, /at most 500/],
])("adding %j is refused", (newcomers, cause) => {
  expect(started(2).run({ type: "add", ...newcomers }).message).toMatch(cause);
});

test("a perfect score and no win at all have finite ratings", () => {
  const { playAll, scores } = started(2, 1000);
  playAll();
  const [best, worst] = scores();
  expect([best.rating + worst.rating, best.interval[0] > worst.interval[1], best.interval[1] < 3000]).toEqual([
    3000,
    true,
    true,
  ]);
});

test("ratings are on the Elo scale: winning ten games in eleven is 400 points", () => {
  const [a, b] = rate([
    [0, 100_000],
    [10_000, 0],
  ]);
  expect(a.rating - b.rating).toBe(400);
});

test.each([
  [4, 10],
  [24, 2],
])("with %i entrants and %i games, 95 intervals in 100 hold the true rating", (count, games) => {
  const random = seededRandom(count);
  let [held, all] = [0, 0];
  while (all < 4000) {
    const drawn = Array.from({ length: count }, () => 500 * random());
    const truth = drawn.map((rating) => 1500 + rating - drawn.reduce((sum, one) => sum + one) / count);
    const { playAll, scores } = started(count, games);
    playAll((a, b) => (random() < 1 / (1 + 10 ** ((truth[b] - truth[a]) / 400)) ? a : b));
    held += scores().filter(
      ({ number, interval }) => truth[number] >= interval[0] && truth[number] <= interval[1],
    ).length;
    all += count;
  }
  expect(held / all).toBeGreaterThan(0.935);
  expect(held / all).toBeLessThan(0.97);
});

test("a code is the same however it is typed", () => {
  expect(makeCode(seededRandom(1))).toMatch(/^entry(-[0-9A-HJKMNP-TV-Z]{4}){3}$/);
  const typed = ["ENTRY-k0qd-1mxp-9wtb", " entry-KOQD-lMXP-9WTB\n", "entry–K0QD–1MXP–9WTB", "K0QD 1MXP 9WTB"];
  expect(typed.map(digitsOfCode)).toEqual(Array(4).fill("K0QD1MXP9WTB"));
  expect([" Entry-K0QD", '"entry-x"', "entryway", "sentry-1"].map(isMeantAsCode)).toEqual([true, true, false, false]);
});

test("a code with other text around it is still a code, and so never a name", () => {
  const pasted = ["enrty-K0QD-1MXP-9WTB", '"Lovelace, Ada",entry-K0QD-1MXP-9WTB,007', "code K0QD-1MXP-9WTB."];
  expect(pasted.map(digitsOfCode)).toEqual(Array(3).fill("K0QD1MXP9WTB"));
  const mistyped = ["entry_K0QD-1MXP-9WT", "Ada,entry-K0QD-1MX-9WTB", "entry K0QD-1MXP-9WTX"];
  expect(mistyped.filter(isMeantAsCode)).toEqual(mistyped);
  expect(["team-blue-fish", "late entry"].filter(isMeantAsCode)).toEqual([]);
});

test("one that was finished before it had entrants can still be used", () => {
  const { run } = started(0);
  const commands = [{ type: "finish" }, { type: "start" }, { type: "add", entrants: [{ name: "Lovelace, Ada" }] }];
  expect(commands.map(run).map(({ ok }) => ok)).toEqual([true, true, true]);
  expect(run({ type: "withdraw", name: "Ada Lovelace" }).message).toMatch(/did you mean "Lovelace, Ada"/);
});
