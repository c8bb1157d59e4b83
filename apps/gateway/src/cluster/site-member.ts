import type { Peers, ShardKeeper } from "@battleship/cluster";
import type { HubControl } from "@battleship/hub";
import type { Membership } from "@battleship/store/postgres";

/** This gateway as one of several: its database session, its shards, its links to the others, and its hub. */
export interface SiteMember {
  readonly membership: Membership;
  readonly keeper: ShardKeeper;
  readonly peers: Peers;
  readonly control: HubControl;
}
