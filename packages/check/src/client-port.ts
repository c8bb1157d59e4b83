import { on } from "node:events";
import { createServer, type Socket } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { type RunningProgram, within } from "@battleship/programs";
import { listen } from "@battleship/sockets";
import { CannotCheck } from "./findings.ts";
import type { CheckOptions } from "./options.ts";

const QUEUE_MS = 200;

/** A port on which a student's client is awaited. */
export interface ClientPort {
  readonly port: number;
  /** Waits for the next connection. If we started the client, `copy` is its process, and its exit ends the wait. */
  next(copy?: RunningProgram): Promise<Socket>;
  close(): void;
}

export async function openClientPort({ address, project, waitMs, onListening }: CheckOptions): Promise<ClientPort> {
  const server = createServer({ noDelay: true, allowHalfOpen: true }, (socket) => socket.on("error", socket.destroy));
  const arrivals = on(server, "connection");
  // A client that is started by hand may be on another machine.
  const port = await listen(
    server,
    (project ? project.clientPort : address?.port) ?? 0,
    undefined,
    "Choose another port.",
  );
  if (!project) onListening?.(port);
  return {
    port,
    async next(copy) {
      // Its connection may still be in the queue when its exit is noticed.
      const ended = copy?.exited.then(() => sleep(QUEUE_MS, "ended" as const));
      const first = await within(waitMs, Promise.race([arrivals.next(), ...(ended ? [ended] : [])]));
      if (typeof first === "object") return first.value[0];
      const fault = first
        ? `the client ended without connecting to port ${port}.`
        : `no client connected to port ${port} within ${waitMs / 1000} s.`;
      throw new CannotCheck("misfire", copy?.explain(fault) ?? fault);
    },
    close: () => void server.close(),
  };
}
