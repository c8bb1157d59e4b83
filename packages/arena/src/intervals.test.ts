import { seededRandom } from "@battleship/core";
import { expect, test } from "vitest";
import { estimateMean, estimateWinRate, studentCritical } from "./intervals.ts";

const covers = ({ interval: [low, high] }, truth) => low <= truth && truth <= high;

test("Student's critical values are those of the printed tables", () => {
  const values = [1, 2, 3, 4, 9, 30, 100_000].map((freedom) => studentCritical(freedom).toFixed(3));
  expect(values).toEqual(["12.706", "4.303", "3.182", "2.776", "2.262", "2.042", "1.960"]);
});

test("with no ties the interval is Wilson's", () => {
  expect(estimateWinRate(8, 2, 0).interval).toEqual([expect.closeTo(0.4902, 4), expect.closeTo(0.9433, 4)]);
  expect(estimateWinRate(10, 0, 0).interval).toEqual([expect.closeTo(0.7225, 4), 1]);
});

test("one game, or nothing but ties, proves nothing", () => {
  expect(estimateMean([40], [17, 100])).toEqual({ value: 40, interval: [17, 100] });
  expect(estimateWinRate(0, 0, 10).interval).toEqual([expect.closeTo(0.3612, 4), expect.closeTo(0.6388, 4)]);
});

// Firing at random takes as many shots as the last of 17 cells among 100, whose mean is known. It is very lopsided.
test.each([
  [30, 0.925],
  [200, 0.94],
])("the interval for the mean of %i games covers it about 95 times in 100", (games, least) => {
  const random = seededRandom(1);
  function shotsAtRandom() {
    let shots = 100;
    while (random() >= 17 / shots) shots--;
    return shots;
  }
  const trials = Array.from({ length: 5000 }, () =>
    estimateMean(Array.from({ length: games }, shotsAtRandom), [17, 100]),
  );
  const coverage = trials.filter((estimate) => covers(estimate, (17 * 101) / 18)).length / trials.length;
  expect(coverage).toBeGreaterThan(least);
  expect(coverage).toBeLessThan(0.96);
});

test.each([
  [0.48, 0.48],
  [0.7, 0.25],
  [0.9, 0.08],
  [0.2, 0.2],
  [0.3, 0.1],
])("the interval for a win rate covers it about 95 times in 100, if %d are won and %d lost", (win, loss) => {
  const games = 100;
  const factorials = [1];
  for (let count = 1; count <= games; count++) factorials.push(count * factorials[count - 1]);
  const term = (chance, count) => chance ** count / factorials[count];
  let coverage = 0;
  for (let wins = 0; wins <= games; wins++) {
    for (let losses = 0; wins + losses <= games; losses++) {
      const ties = games - wins - losses;
      if (covers(estimateWinRate(wins, losses, ties), (1 + win - loss) / 2))
        coverage += factorials[games] * term(win, wins) * term(loss, losses) * term(1 - win - loss, ties);
    }
  }
  expect(Math.abs(coverage - 0.95)).toBeLessThan(0.01);
});
