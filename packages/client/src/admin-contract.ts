// The shapes of the operator's API, which the gateway is held to as well.
import type { AdminLocation, MatchSummary } from "@battleship/core";
import type { TournamentSummary } from "@battleship/tournament";

export type { AdminSeat } from "@battleship/core";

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
  readonly matches: readonly (MatchSummary & AdminLocation)[];
  /** Where several gateways are one site. `draining` and `atRisk` above are those of the one that `isThis`. */
  readonly gateways?: readonly SiteGateway[] | undefined;
}
