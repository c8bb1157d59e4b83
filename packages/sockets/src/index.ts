export {
  authorityOf,
  type Endpoint,
  isEverywhere,
  isLoopback,
  isSameMachine,
  peerAddress,
  setPeerAddress,
} from "./address.ts";
export { BoundedWriter, turnToWrite, writeLive } from "./bounded-writer.ts";
export { ConnectionRegistry } from "./connection-registry.ts";
export { Deadline, type HoldUps } from "./deadline.ts";
export { FairQueue, type Lane } from "./fair-queue.ts";
export { expectFree, freePort } from "./free-port.ts";
export { hangUp, whenHungUp } from "./hang-up.ts";
export { causeOf, codeOf, listen } from "./listen.ts";
export type { Network } from "./network.ts";
export { type Peeked, peek } from "./peek.ts";
export { startsWithProxyHeader } from "./proxy-header.ts";
export { isForwarded, Site, type SiteOptions } from "./site.ts";
export { UnsentLimit } from "./unsent-limit.ts";
