import type { CrossTable, EntryState, ResultPage, ResultQuery, TournamentState } from "@battleship/tournament";
import { bearer, requestJson, urlAt } from "./request.ts";

const pathOf = (tournament: string): string => `api/tournaments/${encodeURIComponent(tournament)}`;

export function getTournament(gateway: string | URL, id: string): Promise<TournamentState> {
  return requestJson(urlAt(gateway, pathOf(id)));
}

export function getCrossTable(gateway: string | URL, id: string): Promise<CrossTable> {
  return requestJson(urlAt(gateway, `${pathOf(id)}/cross-table`));
}

export function getResults(gateway: string | URL, id: string, query: ResultQuery = {}): Promise<ResultPage> {
  return requestJson(urlAt(gateway, `${pathOf(id)}/results`, { ...query }));
}

/** Whose code this is, and how that entrant stands. */
export async function getEntry(gateway: string | URL, code: string): Promise<EntryState> {
  // A word processor turns hyphens into dashes, which no header can carry and the gateway would ignore.
  return requestJson(urlAt(gateway, "api/entry"), { headers: bearer(code.replaceAll(/[^ -~]/g, "-")) });
}
