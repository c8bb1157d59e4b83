import type { Result } from "@battleship/core";

export const EXIT = { done: 0, refused: 1, failed: 2 } as const;

/** The command's input is wrong, or a server turned it down. Any other error means that it could not do its job. */
export class Refused extends Error {
  readonly isRefusal = true;
}

export function orRefuse<Value>(result: Result<Value>): Value {
  if (result.ok) return result.value;
  throw new Refused(result.message);
}

/** It reads the `isRefusal` field, which both `Refused` and the typed client's `GatewayError` have. */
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

/** Does what Ctrl-C does. It calls the listeners itself, because Windows simply ends a process that is sent SIGINT. */
export function pressCtrlC(): void {
  if (!process.emit("SIGINT", "SIGINT")) process.kill(process.pid, "SIGINT");
}

/** Like `signalled`, but it also resolves when nobody reads the command's output any more, as after `| head`. */
export function interrupted(): Promise<void> {
  return Promise.race([signalled(), new Promise<void>((resolve) => process.stdout.once("error", () => resolve()))]);
}
