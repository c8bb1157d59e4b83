// The shapes of the operator's API, which the gateway is held to as well.
import type { MatchSummary, Protocol } from "@battleship/core";
import type { TournamentSummary } from "@battleship/tournament";

/** A room as in the rooms file. What is left out is classic. */
export interface RoomSettings {
  readonly name: string;
  readonly rows?: number | undefined;
  readonly cols?: number | undefined;
  readonly ships?: readonly number[] | undefined;
  /** 0 picks a free one. */
  readonly tcpPort?: number | undefined;
  readonly vs?: string | undefined;
  /** In seconds. */
  readonly turnTimeout?: number | undefined;
}

/** In a tournament, `room` is its name and `tournament` is its id. */
interface Whereabouts {
  readonly room: string;
  readonly tournament: string | null;
}

export interface AdminSeat extends Whereabouts {
  /** Names the seat for `kick`, until the gateway restarts. */
  readonly handle: string;
  readonly name: string;
  /** A house bot has none. */
  readonly address: string | null;
  readonly protocol: Protocol;
  /** `placing`, `waiting`, `playing`, or `away` for a player who may come back. */
  readonly phase: string;
  readonly match: string | null;
}

export interface SiteGateway {
  /** Its inner port. */
  readonly address: string;
  readonly shards: number;
  readonly draining: boolean;
  /** If it is not, its matches are missing from the status. */
  readonly reachable: boolean;
  readonly isThis: boolean;
}

export interface AdminStatus {
  readonly draining: boolean;
  /** How many live matches a restart just now would cut short. */
  readonly atRisk: number;
  /** Those that have settings of their own. */
  readonly rooms: readonly (RoomSettings & { readonly inFile: boolean })[];
  readonly tournaments: readonly TournamentSummary[];
  /** Those that are live, in every room. */
  readonly matches: readonly (MatchSummary & Whereabouts)[];
  /** Where several gateways are one site. `draining` and `atRisk` above are those of the one that `isThis`. */
  readonly gateways?: readonly SiteGateway[] | undefined;
}
