import type { Fleet, MatchEvent, MatchSummary, Pair, Rules } from "@battleship/core";
import { bearer, requestJson, urlAt } from "./request.ts";

/** A room or a tournament. With neither, the public room is meant. */
export interface Whereabouts {
  readonly room?: string | undefined;
  /** A tournament's id, in place of a room. */
  readonly tournament?: string | undefined;
}

export interface MatchFilter extends Whereabouts {
  readonly status?: MatchSummary["status"] | undefined;
  /** With `end`, only matches that have ended are listed, the one that ended last first. */
  readonly order?: "start" | "end" | undefined;
  readonly limit?: number | undefined;
  /** The `next` of the page before. */
  readonly cursor?: string | undefined;
}

export interface MatchPage {
  /** Newest first. */
  readonly matches: MatchSummary[];
  readonly next: string | null;
}

export interface RoomInfo {
  readonly rules: Rules;
  readonly tcpPort: number;
  /** False if a TCP client must name the room in its password. */
  readonly isOwnPort: boolean;
  /** Where other machines reach the gateway, if they can. It is told only to the gateway's own machine. */
  readonly outsideUrl?: string;
  readonly strategies: string[];
}

const pathOf = (match: string): string => `api/matches/${encodeURIComponent(match)}`;

export function listMatches(gateway: string | URL, filter: MatchFilter = {}): Promise<MatchPage> {
  return requestJson(urlAt(gateway, "api/matches", { ...filter }));
}

export function getRoom(gateway: string | URL, room?: string): Promise<RoomInfo> {
  return requestJson(urlAt(gateway, "api/room", { room }));
}

export function getMatch(gateway: string | URL, match: string): Promise<MatchSummary> {
  return requestJson(urlAt(gateway, pathOf(match)));
}

export function getEvents(gateway: string | URL, match: string, after = 0): Promise<MatchEvent[]> {
  return requestJson(urlAt(gateway, `${pathOf(match)}/events`, { after }));
}

/** The referee's view of a match, live or not. A remote fleet is null. */
export async function getFleets(gateway: string | URL, match: string, adminToken: string): Promise<Pair<Fleet | null>> {
  const headers = bearer(adminToken);
  const { fleets } = await requestJson<{ fleets: Pair<Fleet | null> }>(urlAt(gateway, `${pathOf(match)}/fleets`), {
    headers,
  });
  return fleets;
}
