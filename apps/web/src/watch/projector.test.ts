import { CLASSIC } from "@battleship/core";
import { expect, test } from "vitest";
import { Projector } from "./projector.ts";

const FIELDS = {
  started: { rules: CLASSIC, players: [1, 2].map((name) => ({ name: `${name}`, protocol: "bot" })) },
  shot: { player: 1, row: 0, col: 0, result: "miss" },
  chat: { from: "1", text: "still here" },
  ended: { winner: 1, reason: "resigned", detail: "", fleets: [null, null] },
};

/** Plays steps such as "3 a shot", at those seconds, and gives the programme of each quarter of a second. */
function play(steps, seconds) {
  const projector = new Projector();
  return Array.from({ length: seconds * 4 }, (_, tick) => {
    for (const [second, match, type] of steps.map((step) => step.split(" "))) {
      if (second * 4 === tick) projector.hear({ match, type, at: tick, ...FIELDS[type] }, tick * 250);
    }
    return projector.tick(tick * 250);
  });
}

const changesIn = (programmes) =>
  programmes.flatMap(({ featured }, tick) =>
    featured === programmes[tick - 1]?.featured ? [] : `${tick / 4} ${featured}`,
  );

test.each([
  ["a moving match keeps the screen", ["0 a started", "1 b started", "7 a shot", "14 a shot"], ["0 a"]],
  ["an idle one gives way, though it chats", ["0 a started", "1 b started", "7 a chat"], ["0 a", "8 b"]],
  ["and comes back when it moves", ["0 a started", "1 b started", "9 a shot"], ["0 a", "8 b", "10.5 a"]],
  ["a result stays for a while", ["0 a started", "1 a ended", "2 b started"], ["0 a", "6 b"]],
  [
    "quick matches each get a turn, and the abandoned one no other",
    ["0 a started", "1 b started", "1 b ended", "2 c started", "2 c ended"],
    ["0 a", "8 b", "10.5 c"],
  ],
])("%s", (_, steps, changes) => {
  expect(changesIn(play(steps, 20))).toEqual(changes);
});

test("every result of a burst is listed in its turn", () => {
  const ids = Array.from({ length: 40 }, (_, id) => `${id}`);
  const programmes = play(
    ids.flatMap((id) => [`0 ${id} started`, `0 ${id} ended`]),
    10,
  );
  expect(programmes.map(({ results }) => results[0].id)).toEqual(ids);
});
