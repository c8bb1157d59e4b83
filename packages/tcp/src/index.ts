export { awaitReturningPlayers, makeTcpServer } from "./server.ts";
