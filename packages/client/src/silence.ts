const LAST_STRETCH_MS = 1000;

export interface SilenceWatch {
  /** Starts the wait again. If `ms` is given, that is its length from now on. */
  heard(ms?: number): void;
  stop(): void;
}

/**
 * Calls `onSilence` once nothing has been heard for `ms`.
 *
 * After a program has been busy or suspended, its timers fire before it reads the data that came meanwhile. So the
 * last second has a timer of its own, which gives the program time to read that data.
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
