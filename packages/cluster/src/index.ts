export { InnerPort } from "./inner-port.ts";
export { ShardKeeper } from "./keeper.ts";
export { headOf, relayAnswer } from "./pass-request.ts";
export { Peers } from "./peers.ts";
