// The shapes of the operator's API. The gateway's own code is checked against these types too.
import type { AdminLocation, MatchSummary } from "@battleship/core";
import type { TournamentSummary } from "@battleship/tournament";

export type { AdminSeat } from "@battleship/core";

/** A room as in the rooms file. Rules that are left out are those of the classic game. */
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

export interface SiteGateway {
  /** The host and port at which the other gateways reach it. */
  readonly address: string;
  readonly shards: number;
  readonly draining: boolean;
  /** If it cannot be reached, its matches are missing from the status. */
  readonly reachable: boolean;
  readonly isThis: boolean;
}

export interface AdminStatus {
  readonly draining: boolean;
  /** How many live matches a restart just now would cut short. */
  readonly atRisk: number;
  /** The rooms that have settings of their own. */
  readonly rooms: readonly (RoomSettings & { readonly inFile: boolean })[];
  readonly tournaments: readonly TournamentSummary[];
  /** The live matches of every room. */
  readonly matches: readonly (MatchSummary & AdminLocation)[];
  /** Only if several gateways are one site. `draining` and `atRisk` above are then about the one marked `isThis`. */
  readonly gateways?: readonly SiteGateway[] | undefined;
}
