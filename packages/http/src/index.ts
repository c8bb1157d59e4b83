export { makeAnswering } from "./adapter/answering.ts";
export type { Found, HttpContext, PortRange } from "./adapter/context.ts";
export { addSeatRoutes } from "./adapter/routes.ts";
export { chatSchema, seatOptionsSchema, stateQuerySchema, validate, validateJson } from "./adapter/schemas.ts";
export { SeatDirectory } from "./adapter/seat-directory.ts";
export { shardOfToken } from "./adapter/seat-token.ts";
export { securityHeaders } from "./serving/pages.ts";
export { explainErrors, makeBodyReader, readBody, refuseTheRest } from "./serving/requests.ts";
export { makeApp, makeHttpServer } from "./serving/server.ts";
