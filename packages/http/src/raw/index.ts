// 10×10 over bare sockets, for programs that Node's own HTTP client and server refuse.
export { fireAt } from "./call.ts";
export { collect } from "./collect.ts";
export { collectRequest } from "./collect-request.ts";
