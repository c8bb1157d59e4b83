export { awaitReturningPlayers, BYE, type Dispatch, makeTcpServer, type Served } from "./server.ts";
