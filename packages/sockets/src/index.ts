export { authorityOf, type Endpoint, isLoopback, isSameMachine, peerAddress } from "./address.ts";
export { BoundedWriter, hangUp } from "./bounded-writer.ts";
export { ConnectionRegistry } from "./connection-registry.ts";
export { Deadline } from "./deadline.ts";
export { causeOf, codeOf, listen } from "./listen.ts";
export { isForwarded, Site, type SiteOptions } from "./site.ts";
