import { createServer } from "node:net";
import { codeOf, listen } from "./listen.ts";

/**
 * The system gives out ports above this range to any socket that asks. If we chose one of those, some other socket
 * could be given it before the program that it is meant for has started.
 */
const FIRST_PORT = 24_000;
const PORTS = 8000;
/** Each process starts at a random place, so that two of them seldom choose the same port. */
let turn = Math.floor(Math.random() * PORTS);

/** Throws if the port is taken, with `mend` as the advice. It binds the port, and so never disturbs whoever has it. */
export async function expectFree(port: number, mend: string): Promise<number> {
  const server = createServer();
  await listen(server, port, undefined, mend);
  await new Promise((resolve) => server.close(resolve));
  return port;
}

/** A port that nothing listens on, for a program that must be told its port before it starts. */
export async function freePort(): Promise<number> {
  for (let tries = 1; ; tries++) {
    try {
      return await expectFree(FIRST_PORT + (turn++ % PORTS), "");
    } catch (error) {
      const isTaken = error instanceof Error && ["EADDRINUSE", "EACCES"].includes(codeOf(error.cause));
      if (!isTaken || tries === PORTS) throw error;
    }
  }
}
