import { type GatewayError, isTransient } from "@battleship/client";
import { useEffect, useState } from "preact/hooks";

export interface Polled<Value> {
  /** The last answer. It stays while the gateway is away, and goes when the gateway refuses. */
  readonly value?: Value | undefined;
  readonly isAway?: boolean;
  readonly refusal?: GatewayError;
}

const RETRY_MS = 1500;

/**
 * Calls `ask` now, and again `everyMs` after each answer. When `key` changes, the last answer is forgotten and it
 * asks at once. When `nudge` changes it also asks at once, but keeps the last answer until the new one comes.
 */
export function usePolled<Value>(
  ask: () => Promise<Value>,
  everyMs: number,
  key: unknown,
  nudge?: unknown,
): Polled<Value> {
  const [polled, setPolled] = useState<Polled<Value> & { readonly key: unknown }>({ key });
  useEffect(() => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    let isWanted = true;
    async function poll(): Promise<void> {
      const answer: Polled<Value> = await ask().then(
        (value) => ({ value }),
        (error) => (isTransient(error) ? { isAway: true } : { refusal: error }),
      );
      if (!isWanted) return;
      setPolled((last) => ({ key, value: answer.isAway && last.key === key ? last.value : undefined, ...answer }));
      timer = setTimeout(poll, answer.isAway ? Math.min(everyMs, RETRY_MS) : everyMs);
    }
    poll();
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [key, nudge]);
  return polled.key === key ? polled : {};
}
