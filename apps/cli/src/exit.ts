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
export function exitCodeOf(error: unknown): number {
  return error instanceof Error && "isRefusal" in error && error.isRefusal ? EXIT.refused : EXIT.failed;
}

/** Resolves at Ctrl-C or SIGTERM, so that a command can tidy up. A second signal ends the process as usual. */
export function interrupted(): Promise<void> {
  return new Promise((resolve) => {
    process.once("SIGINT", () => resolve()).once("SIGTERM", () => resolve());
  });
}
