import { join } from "node:path";
import { ADMIN_TOKEN_FILE, type Gateway, outsideNameOf, type Settings } from "@battleship/gateway";
import { authorityOf } from "@battleship/sockets";
import type { Logger } from "pino";

/** Logs that the gateway is ready, and how each kind of user reaches it. */
export function announce(log: Logger, gateway: Gateway, settings: Settings): void {
  const { tcpPort, httpPort, roomPorts, hasWalkUp } = gateway;
  const host = settings.publicUrl?.hostname ?? outsideNameOf(settings.host);
  const httpHost = outsideNameOf(settings.httpHost ?? settings.host);
  const url = settings.publicUrl?.href ?? `http://${authorityOf({ host: httpHost, port: httpPort })}/`;
  log.info({ tcpPort, httpPort, ...(roomPorts.size > 0 && { roomPorts: Object.fromEntries(roomPorts) }) }, "ready");
  log.info(`CSE 132 clients: connect to ${host}, port ${tcpPort}`);
  log.info(`10×10 programs:  battleship run --gateway ${url}  (or join, to start them yourself)`);
  if (hasWalkUp) log.info(`or just fire:    curl -X POST '${url}?x=5&y=7'`);
  log.info(`watch or play:   ${url}  (the feed is ${url.replace(/^http/, "ws")}feed)`);
  if (!settings.adminToken) log.info(`admin token:     in ${join(settings.data, ADMIN_TOKEN_FILE)}`);
}
