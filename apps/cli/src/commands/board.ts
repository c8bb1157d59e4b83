import { CLASSIC, randomFleet } from "@battleship/core";
import { drawFleet, readOwnBoard } from "@battleship/http/boards";
import { orRefuse } from "../exit.ts";

export function runBoard(file: string | undefined): void {
  const fleet = file === undefined ? randomFleet(CLASSIC, Math.random) : orRefuse(readOwnBoard(file)).fleet;
  process.stdout.write(drawFleet(fleet));
}
