import type { ConnectionRegistry } from "./connection-registry.ts";
import type { FairQueue } from "./fair-queue.ts";
import type { Site } from "./site.ts";
import type { UnsentLimit } from "./unsent-limit.ts";

/** What all the listeners of one gateway share, so that no client can take more than its part on any of them. */
export interface Network {
  readonly site: Site;
  readonly connections: ConnectionRegistry;
  readonly queue: FairQueue;
  readonly unsent: UnsentLimit;
}
