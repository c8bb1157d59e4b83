import type { Peers, ShardKeeper } from "@battleship/cluster";
import type { HubControl } from "@battleship/hub";
import type { Membership } from "@battleship/store/postgres";

/** What a gateway that is part of a site has to work with. */
export interface SiteMember {
  readonly membership: Membership;
  readonly keeper: ShardKeeper;
  readonly peers: Peers;
  readonly control: HubControl;
}
