import { GatewayError, isTransient } from "@battleship/client";
import { messageOf } from "@battleship/core";
import { useEffect, useRef, useState } from "preact/hooks";

export interface Action {
  readonly isPending: boolean;
  /** Why the last run failed, for as long as that is still so. */
  readonly trouble: string | undefined;
  /** Does nothing while an earlier run is pending, so a double click acts once. */
  run(act: () => Promise<unknown>): void;
  clear(): void;
}

/**
 * Tracks a request that the user makes with a button or a form. Pass as `heard` a value that changes whenever the
 * gateway answers any other request, so that a message about an outage goes away once the outage is over.
 */
export function useAction(heard: unknown): Action {
  const [state, setState] = useState<{ readonly isPending?: boolean; readonly error?: unknown }>({});
  const isBusy = useRef(false);
  const isOutage = state.error !== undefined && isTransient(state.error);
  useEffect(() => {
    if (isOutage && !isBusy.current) setState({});
  }, [heard]);

  async function run(act: () => Promise<unknown>): Promise<void> {
    if (isBusy.current) return;
    isBusy.current = true;
    setState({ isPending: true });
    setState(
      await act().then(
        () => ({}),
        (error) => ({ error }),
      ),
    );
    isBusy.current = false;
  }

  // A gateway that is full or stopping gives its own reason. A proxy's error page has none that is worth showing.
  const isExplained = state.error instanceof GatewayError && state.error.code !== "unknown";
  const cause = isOutage && !isExplained ? "the gateway is not answering" : messageOf(state.error);
  return {
    isPending: state.isPending ?? false,
    trouble: state.error === undefined ? undefined : cause,
    run,
    clear: () => setState(({ isPending }) => ({ isPending })),
  };
}
