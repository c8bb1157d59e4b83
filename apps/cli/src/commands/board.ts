import { drawFleet } from "@battleship/boards";
import { readOwnBoard } from "@battleship/boards/files";
import { CLASSIC, randomFleet } from "@battleship/core";
import { orRefuse } from "../exit.ts";

export function runBoard(file: string | undefined): void {
  const fleet = file === undefined ? randomFleet(CLASSIC, Math.random) : orRefuse(readOwnBoard(file)).fleet;
  process.stdout.write(drawFleet(fleet));
}
