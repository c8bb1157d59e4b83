export { Feed } from "./server.ts";
