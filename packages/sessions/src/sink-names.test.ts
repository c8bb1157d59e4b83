import { STRATEGIES } from "@battleship/bots";
import { CLASSIC, landShot, makeBoard, randomFleet, seededRandom } from "@battleship/core";
import { expect, test } from "vitest";
import { SinkNamer } from "./sink-names.ts";

function namesOf(fleet, aim) {
  const [board, namer, letters] = [makeBoard(CLASSIC), new SinkNamer(), []];
  for (let cell = aim(board); cell && board.hitsLeft > 0; cell = board.hitsLeft > 0 && aim(board))
    if (landShot(board, fleet, cell).result === "sunk") letters.push("CBRSD"[namer.name(board, cell).ship]);
  return letters.join("");
}

const across = (...starts) => starts.map(([row, col]) => ({ row, col, vertical: false }));
const inOrder = (cells) => (board) => {
  const cell = cells.split(" ")[board.shots.length];
  return cell && { row: Number(cell[0]), col: Number(cell[1]) };
};

test("a ship is named by its length, R before S", () => {
  expect(namesOf(across([0, 0], [2, 0], [4, 0], [6, 0], [8, 0]), inOrder("60 62 61 80 81 40 41 42 20 21 22 23"))).toBe(
    "RDSB",
  );
});

test("hits that an earlier sink has claimed do not make the next ship longer", () => {
  expect(namesOf(across([2, 0], [4, 0], [0, 2], [6, 0], [0, 0]), inOrder("00 01 02 03 04"))).toBe("DR");
});

test("however ships touch, each of the five is named once", () => {
  const random = seededRandom(1);
  for (let game = 0; game < 200; game++)
    expect(
      [...namesOf(randomFleet(CLASSIC, random), (board) => STRATEGIES.random(board, random))].sort().join(""),
    ).toBe("BCDRS");
});
