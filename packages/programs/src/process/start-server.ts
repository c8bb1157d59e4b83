import { accept, messageOf, type Result, refuse } from "@battleship/core";
import type { Values } from "./command.ts";
import { comesToListen, freePort } from "./ports.ts";
import type { RunningProgram } from "./running-program.ts";
import type { Scratch } from "./scratch.ts";

export interface RunningServer {
  readonly program: RunningProgram;
  readonly port: number;
}

export interface ServerStart {
  readonly command: string;
  readonly values?: Values;
  /** For a server that chooses its own. Any other is given a free port as `{port}`. */
  readonly fixedPort: number | undefined;
  readonly timeoutMs: number;
}

/** Resolves once it listens. Only after `ended` could another try go better. */
export async function startServer(
  scratch: Scratch,
  { command, values, fixedPort, timeoutMs }: ServerStart,
): Promise<Result<RunningServer, "busy" | "ended" | "hung">> {
  let port: number;
  try {
    port = await freePort(fixedPort ?? 0, "Stop any copy of it that is still running.");
  } catch (error) {
    return refuse("busy", `Your server ${messageOf(error)}`);
  }
  const program = scratch.start(command, { ...values, port });
  if (await comesToListen(program, port, timeoutMs)) return accept({ program, port });
  const hasEnded = program.hasExited;
  await program.stop();
  if (hasEnded) return refuse("ended", program.explain(`Your server ended before it listened: ${command}.`));
  const mend = fixedPort ? "" : " If it has a port of its own, give that as serverPort.";
  return refuse(
    "hung",
    program.explain(`Your server did not listen on port ${port} within ${timeoutMs / 1000} s.${mend}`),
  );
}
