export type * from "./adapter/context.ts";
export * from "./adapter/routes.ts";
export * from "./adapter/schemas.ts";
export { SeatDesk } from "./adapter/seat-desk.ts";
export { type Deny, explainErrors, refuseTheRest } from "./serving/requests.ts";
export { securityHeaders } from "./serving/security.ts";
export * from "./serving/server.ts";
