export { Database, LEASE_MS } from "./connecting.ts";
export { type Copied, copyJournal } from "./copying.ts";
export { type Member, Membership, type Survey } from "./membership.ts";
export { Superseded } from "./session.ts";
