import type { Result } from "@battleship/core";

export const EXIT = { done: 0, refused: 1, failed: 2 } as const;

/** What the command was given is wrong, or was refused. Any other error means that it could not do its job. */
export class Refused extends Error {
  readonly isRefusal = true;
}

export function orRefuse<Value>(result: Result<Value>): Value {
  if (result.ok) return result.value;
  throw new Refused(result.message);
}

/** A `GatewayError` says whether it is a refusal in the same way. */
export function isRefusal(error: unknown): boolean {
  return error instanceof Error && "isRefusal" in error && error.isRefusal === true;
}

export function exitCodeOf(error: unknown): number {
  return isRefusal(error) ? EXIT.refused : EXIT.failed;
}

/** Ctrl-C, `kill`, a closed terminal, and Ctrl-Break on Windows. */
const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK"] as const;

/** Resolves at a signal to stop, so that a command can tidy up. A second Ctrl-C ends the process as usual. */
export function signalled(): Promise<void> {
  return new Promise((resolve) => {
    // A closing terminal may send SIGHUP twice, once itself and once through its shell.
    for (const signal of STOP_SIGNALS) process[signal === "SIGHUP" ? "on" : "once"](signal, () => resolve());
  });
}

/** Does what Ctrl-C does. Windows ends a process that sends itself the signal, without calling any listener. */
export function pressCtrlC(): void {
  if (!process.emit("SIGINT", "SIGINT")) process.kill(process.pid, "SIGINT");
}

/** As `signalled`, and also when nobody reads the command's output any more, as after `| head`. */
export function interrupted(): Promise<void> {
  return Promise.race([signalled(), new Promise<void>((resolve) => process.stdout.once("error", () => resolve()))]);
}
