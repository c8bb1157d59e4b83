export { makeAnswering } from "./adapter/answering.ts";
export type { HttpContext, PortRange } from "./adapter/context.ts";
export { addSeatRoutes } from "./adapter/routes.ts";
export { chatSchema, seatOptionsSchema, stateQuerySchema, validate } from "./adapter/schemas.ts";
export { SeatDirectory } from "./adapter/seat-directory.ts";
export { securityHeaders } from "./serving/pages.ts";
export { explainErrors, refuseTheRest } from "./serving/requests.ts";
export { makeApp, makeHttpServer } from "./serving/server.ts";
