import {
  accept,
  CLASSIC_SHIPS,
  checkFleet,
  type Fleet,
  isClassic,
  makeBoard,
  type Result,
  type Rules,
  randomFleet,
  refuse,
} from "@battleship/core";
import { drawPanels } from "./boards.ts";
import type { Screen } from "./screen.ts";
import type { TypedLines } from "./typed-lines.ts";

const MOVE = /^(\w+)[\s,]+(\d+)[\s,]+(\d+)[\s,]*([hv])?$/i;

/** Lets the player shuffle and move ships until they are content. Gives nothing if the input ends first. */
export async function placeFleet(screen: Screen, lines: TypedLines, rules: Rules): Promise<Fleet | undefined> {
  const names = rules.ships.map((_, ship) => (isClassic(rules) && CLASSIC_SHIPS[ship]?.letter) || `${ship + 1}`);
  const legend = `Ships and lengths: ${names.map((name, ship) => `${name}=${rules.ships[ship]}`).join(" ")}`;
  let fleet = randomFleet(rules, Math.random);
  while (true) {
    const drawn = drawPanels([{ title: "Your fleet", board: makeBoard(rules), fleet }]);
    screen.show(() => [...drawn, "", legend], true);
    screen.status(`Enter starts · "s" shuffles · "${names[0]} 2 3 v" puts that ship at x 2, y 3, vertical (or h)`);
    const typed = (await lines.next())?.trim();
    if (typed === undefined) return undefined;
    if (/^(ok|y|yes|start)?$/i.test(typed)) return fleet;
    if (/^(q|quit)$/i.test(typed)) return undefined;
    const moved = /^s(huffle)?$/i.test(typed)
      ? accept(randomFleet(rules, Math.random))
      : moveShip(rules, fleet, names, typed);
    if (moved.ok) fleet = moved.value;
    else screen.log(`Not moved: ${moved.message}.`);
  }
}

function moveShip(rules: Rules, fleet: Fleet, names: readonly string[], typed: string): Result<Fleet> {
  const [, name = "", x, y, way = "h"] = MOVE.exec(typed) ?? [];
  const ship = names.indexOf(name.toUpperCase());
  if (ship < 0) return refuse("bad-move", `type a ship (${names.join(" ")}), then x, y and h or v`);
  const moved = fleet.with(ship, { row: Number(y), col: Number(x), vertical: way.toLowerCase() === "v" });
  return checkFleet(rules, moved) ?? accept(moved);
}
