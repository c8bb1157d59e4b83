import { expect, test } from "vitest";
import { roomRules } from "./room-rules.ts";
import { CLASSIC } from "./rules.ts";

test("what is left out is classic, and the longest ship comes first", () => {
  expect(roomRules({})).toEqual({ ok: true, value: CLASSIC });
  expect(roomRules({ cols: 100, ships: [2, 100] })).toMatchObject({ value: { rows: 10, cols: 100, ships: [100, 2] } });
});

test.each([
  [{ rows: 101 }, /^rows: 101/],
  [{ cols: 2.5 }, /^cols: 2.5/],
  [{ ships: [3, 0] }, /^ships: 0/],
  [{ ships: [] }, /from 1 to 127, not 0/],
  [{ rows: 100, ships: Array(128).fill(1) }, /not 128/],
  [{ rows: 4, cols: 4 }, /fit its ships on 4×4/],
])("%j is refused", (wanted, words) => {
  expect(roomRules(wanted)).toMatchObject({ ok: false, message: expect.stringMatching(words) });
});
