export type { HttpContext, PortRange } from "./adapter/context.ts";
export { addSeatRoutes, makeAnswering } from "./adapter/routes.ts";
export { chatSchema, seatOptionsSchema, stateQuerySchema, validate } from "./adapter/schemas.ts";
export { SeatDesk } from "./adapter/seat-desk.ts";
export { securityHeaders } from "./serving/pages.ts";
export { type Deny, explainErrors, refuseTheRest } from "./serving/requests.ts";
export { makeApp, makeHttpServer } from "./serving/server.ts";
