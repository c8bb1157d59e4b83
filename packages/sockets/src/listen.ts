import { once } from "node:events";
import type { AddressInfo, Server } from "node:net";
import { messageOf } from "@battleship/core";

const CAUSES: Record<string, string> = {
  EADDRINUSE: "another program is using that port",
  EACCES: "only the system's administrator may use that port",
  EADDRNOTAVAIL: "that address is not one of this machine's",
  ECONNREFUSED: "nothing is listening there",
  ECONNRESET: "the other side closed the connection",
  ENOTFOUND: "that host name is unknown",
  EAI_AGAIN: "that host name could not be looked up",
  EHOSTUNREACH: "that machine cannot be reached",
  ENETUNREACH: "that network cannot be reached",
  ETIMEDOUT: "the connection timed out, as it does behind a firewall",
  EMFILE: "this process has too many open files",
};

export function codeOf(error: unknown): string {
  return error instanceof Error && "code" in error ? String(error.code) : "";
}

/** A socket error in plain words. */
export function causeOf(error: unknown): string {
  return CAUSES[codeOf(error)] ?? messageOf(error);
}

/** A whole class may connect in the same instant. */
const BACKLOG = 4096;

const AIRPLAY_PORT = 5000;
const AIRPLAY = " (on macOS, AirPlay Receiver keeps it unless you turn that off)";

/** Starts a server and gives its port. With no host it listens on every interface. */
export async function listen(server: Server, port: number, host: string | undefined, mend: string): Promise<number> {
  try {
    await once(server.listen({ port, host, backlog: BACKLOG }), "listening");
  } catch (error) {
    const hint = port === AIRPLAY_PORT && codeOf(error) === "EADDRINUSE" ? AIRPLAY : "";
    throw new Error(`cannot listen on ${host ?? "this machine"}, port ${port}: ${causeOf(error)}${hint}. ${mend}`, {
      cause: error,
    });
  }
  return (server.address() as AddressInfo).port;
}
