import { backoffMs, GatewayError, isTransient, NoAnswer, request } from "./request.ts";

/** How long a seat waits for a gateway that has gone away. */
const PATIENCE_MS = 60_000;

export interface Attempt {
  /** Whether an earlier attempt failed, and so may have reached the gateway. */
  readonly isRetry: boolean;
  /** Call it when the gateway has answered anything. The time allowed for an outage then starts again. */
  heard(): void;
}

/** Repeats an attempt until it gives a value. It throws at a refusal, or after an outage of over a minute. */
export async function persist<Value>(
  seatUrl: string,
  attempt: (attempt: Attempt) => Promise<Value | undefined>,
  signal?: AbortSignal,
): Promise<Value> {
  let isRetry = false;
  // The waits are added up, since the clock would also count the time for which a laptop slept.
  let [waitedMs, failures] = [0, 0];
  const heard = (): void => {
    [waitedMs, failures] = [0, 0];
  };
  while (true) {
    try {
      const value = await attempt({ isRetry, heard });
      if (value !== undefined) return value;
      heard();
    } catch (error) {
      signal?.throwIfAborted();
      if (error instanceof NoAnswer) waitedMs += error.waitedMs;
      if (waitedMs > PATIENCE_MS && (await isWaitingForDatabase(seatUrl))) waitedMs = 0;
      if (!isTransient(error) || waitedMs > PATIENCE_MS) throw error;
      const ms = backoffMs(failures++);
      await pause(ms, signal);
      waitedMs += ms;
      isRetry = true;
    }
  }
}

/** A gateway that waits for its database keeps the match and stops its clock, so the player should keep waiting too. */
function isWaitingForDatabase(seatUrl: string): Promise<boolean> {
  const isAway = (error: unknown): boolean => error instanceof GatewayError && error.code === "no-database";
  return request(new URL("../../healthz", seatUrl)).then(() => false, isAway);
}

/** Throws the signal's reason as soon as it is aborted. */
export async function pause(ms: number, signal?: AbortSignal): Promise<void> {
  signal?.throwIfAborted();
  await new Promise<void>((resolve) => {
    const end = (): void => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", end);
      resolve();
    };
    const timer = setTimeout(end, ms);
    signal?.addEventListener("abort", end);
  });
  signal?.throwIfAborted();
}
