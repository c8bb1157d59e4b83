import { messageOf } from "@battleship/core";
import { useEffect, useState } from "preact/hooks";

export interface Polled<Value> {
  /** The last good answer. It stays while the gateway is away. */
  readonly value?: Value;
  readonly trouble?: string;
}

/** Asks now, and again a while after each answer. A new `key` starts afresh. */
export function usePolled<Value>(ask: () => Promise<Value>, everyMs: number, key: unknown): Polled<Value> {
  const [polled, setPolled] = useState<Polled<Value>>({});
  useEffect(() => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    let isWanted = true;
    async function poll(): Promise<void> {
      const answer = await ask().then(
        (value) => ({ value, trouble: undefined }),
        (error) => ({ trouble: messageOf(error) }),
      );
      if (!isWanted) return;
      setPolled((last) => ({ ...last, ...answer }));
      timer = setTimeout(poll, everyMs);
    }
    setPolled({});
    poll();
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [key]);
  return polled;
}
