import type { TournamentSummary } from "@battleship/client";
import { sayColumns } from "../terminal/columns.ts";

export function sayTournaments(tournaments: readonly TournamentSummary[]): void {
  const rows = tournaments.map(({ name, status, entrants, played, owed, id }) => [
    name,
    status,
    entrants,
    played,
    owed,
    id,
  ]);
  sayColumns(["tournament", "status", "entrants", "played", "owed", "id"], rows);
}
