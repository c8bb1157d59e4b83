import { CLASSIC, describeEnding, foldEvent, startMatch } from "@battleship/core";
import { expect, test } from "vitest";
import { readEndingNotice } from "./ending-notice.ts";

const named = (...names) => names.map((name) => ({ name, protocol: "tcp" }));
/** It is player 1's turn, and the reader knows only their own name. */
const readBy = (me, names, text) =>
  readEndingNotice(text, foldEvent(undefined, startMatch("", CLASSIC, named(...names.with(2 - me, "?")), 0)), me);

test.each([
  [["ada", "bob"], 1, 1, "resigned"],
  [["ada", "bob"], 2, 1, "foul"],
  [["ada", "bob"], 2, 2, "timeout"],
  [["ada", "ada wins: (.*)"], 1, 1, "disconnected"],
  [["bot", "bot"], 1, 2, "timeout"],
  [["bot", "bot"], 2, 2, "timeout"],
  [["bot", "bot"], 1, 1, "resigned"],
])("%j, read by player %i: player %i wins, %s", (names, me, winner, reason) => {
  const ending = { winner, reason, detail: "It was so." };
  expect(readBy(me, names, describeEnding(named(...names), ending))).toEqual({ ending, names });
});

test("an abort has no winner, and other words are no ending", () => {
  const ending = { winner: null, reason: "aborted", detail: "" };
  expect(readBy(1, ["ada", "bob"], describeEnding(named("ada", "bob"), ending)).ending).toEqual(ending);
  expect(readBy(1, ["ada", "bob"], "The gateway is stopping.")).toBeUndefined();
});
