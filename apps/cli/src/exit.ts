import type { Result } from "@battleship/core";

export const EXIT = { done: 0, refused: 1, failed: 2 } as const;

/** What the command was given is wrong, or was refused. Any other error means that it could not do its job. */
export class Refused extends Error {}

export function orRefuse<Value>(result: Result<Value>): Value {
  if (result.ok) return result.value;
  throw new Refused(result.message);
}

export function exitCodeOf(error: unknown): number {
  const isClientError =
    error instanceof Error &&
    "status" in error &&
    Number(error.status) < 500 &&
    "code" in error &&
    error.code !== "unknown";
  return error instanceof Refused || isClientError ? EXIT.refused : EXIT.failed;
}

/** Resolves at Ctrl-C or SIGTERM, so that a command can tidy up. A second signal ends the process as usual. */
export function interrupted(): Promise<void> {
  return new Promise((resolve) => {
    process.once("SIGINT", () => resolve()).once("SIGTERM", () => resolve());
  });
}
