import { accept, messageOf, type Result, refuse } from "@battleship/core";
import { expectFree, freePort } from "@battleship/sockets";
import { comesToListen } from "./comes-to-listen.ts";
import type { Values } from "./command.ts";
import type { RunningProgram } from "./running-program.ts";
import type { Scratch } from "./scratch.ts";

export interface RunningServer {
  readonly program: RunningProgram;
  readonly port: number;
  /** Whether it listens on a port of its own, in place of the one that it was given. */
  readonly choseItsPort: boolean;
}

export interface ServerStart {
  readonly command: string;
  readonly values?: Values;
  /**
   * The port that is written into the server's code, if there is one. Otherwise it is given a free port as
   * `{port}`.
   */
  readonly fixedPort: number | undefined;
  readonly timeoutMs: number;
  /** Without this, a server that turns out to choose its own port is stopped. */
  readonly mayChoosePort?: boolean | undefined;
}

/**
 * Why a server is not running. `busy`: its fixed port is taken. `broken`: its code could not be loaded. `ended`: it
 * exited for another reason, so a different board file might help. `hung` and `slow`: it did not listen in time, and
 * was asleep or still at work. `own-port`: it listens on another port than the one that it was given.
 */
export type StartFault = "busy" | "broken" | "ended" | "hung" | "slow" | "own-port";

/** Resolves once it listens. */
export async function startServer(
  scratch: Scratch,
  { command, values, fixedPort, timeoutMs, mayChoosePort }: ServerStart,
): Promise<Result<RunningServer, StartFault>> {
  let given: number;
  try {
    given = await (fixedPort ? expectFree(fixedPort, "Stop any copy of it that is still running.") : freePort());
  } catch (error) {
    return refuse("busy", `Your server ${messageOf(error)}`);
  }
  const program = scratch.start(command, { ...values, port: given });
  const port = await comesToListen(program, given, timeoutMs);
  if (port && (port === given || mayChoosePort)) return accept({ program, port, choseItsPort: port !== given });
  const { hasExited: hasEnded, isAsleep } = program;
  await program.stop();
  if (port) return refuse("own-port", `Your server listens on port ${port}, not ${given}. Give that as serverPort.`);
  const code = program.couldNotLoad ? "broken" : "ended";
  if (hasEnded) return refuse(code, program.explain(`Your server ended before it listened: ${command}.`));
  const mend = fixedPort ? "" : " If it has a port of its own, give that as serverPort.";
  return refuse(
    isAsleep ? "hung" : "slow",
    program.explain(`Your server did not listen on port ${given} within ${timeoutMs / 1000} s.${mend}`),
  );
}
