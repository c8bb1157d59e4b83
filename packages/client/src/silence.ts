const LAST_STRETCH_MS = 1000;

export interface SilenceWatch {
  /** Gives the whole time again, or another time from now on. */
  heard(ms?: number): void;
  stop(): void;
}

/**
 * Calls `onSilence` once nothing has been heard for `ms`.
 *
 * A program that has been busy or suspended runs its timers before it reads what came meanwhile. So the last second
 * is timed on its own, in which that gets read.
 */
export function watchSilence(ms: number, onSilence: () => void): SilenceWatch {
  let timer: ReturnType<typeof setTimeout> | undefined;
  let allowedMs = ms;
  const stop = (): void => clearTimeout(timer);
  const runLastStretch = (): void => {
    timer = setTimeout(onSilence, LAST_STRETCH_MS);
  };
  const heard = (nextMs = allowedMs): void => {
    stop();
    allowedMs = nextMs;
    timer = setTimeout(runLastStretch, allowedMs - LAST_STRETCH_MS);
  };
  heard();
  return { heard, stop };
}
