import { on } from "node:events";
import { createServer, type Socket } from "node:net";
import type { RunningProgram } from "@battleship/programs";
import { listen } from "@battleship/sockets";
import { Absent } from "./findings.ts";
import type { CheckOptions } from "./options.ts";

/** A port on which a student's client is awaited. */
export interface Reception {
  readonly port: number;
  /** The next connection. With a copy, it gives up as soon as that has ended. */
  next(copy?: RunningProgram): Promise<Socket>;
  close(): void;
}

export async function openReception({ address, project, waitMs, onListening }: CheckOptions): Promise<Reception> {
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
      let timer: NodeJS.Timeout | undefined;
      const late = new Promise<string>((resolve) => {
        timer = setTimeout(resolve, waitMs, `no client connected to port ${port} within ${waitMs / 1000} s`);
        // Its connection may still be in the queue when its exit is noticed.
        copy?.exited.then(() => setTimeout(resolve, 200, `the client ended without connecting to port ${port}`));
      });
      const first = await Promise.race([arrivals.next(), late]);
      clearTimeout(timer);
      if (typeof first === "string") throw new Absent("misfire", `${first}. ${copy?.lastWords ?? ""}`.trim());
      return first.value[0];
    },
    close: () => void server.close(),
  };
}
