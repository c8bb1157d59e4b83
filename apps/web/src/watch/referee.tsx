import { getFleets } from "@battleship/client";
import type { Fleet, Pair } from "@battleship/core";
import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Ask } from "../ask.tsx";
import { GATEWAY } from "../route.ts";
import { tabStore } from "../storage.ts";
import { usePolled } from "../use-polled.ts";

const TOKEN_KEY = "admin-token";
/** The fleets do not change, but the operator may revoke the token. */
const POLL_MS = 30_000;

export interface Referee {
  readonly fleets: Pair<Fleet | null> | undefined;
  readonly control: VNode;
}

/** Both fleets, for whoever has the admin token, and the control that asks for it. The tab remembers the token. */
export function useReferee(match: string | undefined): Referee {
  const [token, setToken] = useState(tabStore.get(TOKEN_KEY));
  const [isWrong, setWrong] = useState(false);
  const [tries, setTries] = useState(0);
  const ask = async (): Promise<Referee["fleets"]> => (token && match ? getFleets(GATEWAY, match, token) : undefined);
  const { value: fleets, isAway, refusal } = usePolled(ask, POLL_MS, `${match} ${token}`, tries);
  useEffect(() => tabStore.set(TOKEN_KEY, token), [token]);
  useEffect(() => {
    if (refusal?.status !== 401) return;
    setWrong(true);
    setToken(undefined);
  }, [refusal]);

  function give(text: string): void {
    setWrong(false);
    setToken(text);
    setTries(tries + 1);
  }

  const trouble = isAway ? "The gateway is not answering. Trying again…" : refusal?.message;
  const control = fleets ? (
    <button type="button" onClick={() => setToken(undefined)}>
      Hide the fleets
    </button>
  ) : (
    <details>
      <summary>Referee's view</summary>
      <Ask label="Admin token" action="Show both fleets" isSecret onAnswer={give} onInput={() => setWrong(false)} />
      <p class="alert" role="alert">
        {isWrong ? "That is not the admin token." : trouble}
      </p>
    </details>
  );
  return { fleets, control };
}
