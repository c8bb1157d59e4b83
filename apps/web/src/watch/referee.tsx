import { getFleets } from "@battleship/client";
import { type Fleet, messageOf, type Pair } from "@battleship/core";
import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Ask } from "../parts.tsx";
import { GATEWAY } from "../route.ts";

const TOKEN_KEY = "battleship.admin-token";

/** Both fleets, for whoever has the admin token, and the control that asks for it. The tab remembers the token. */
export function useReferee(match: string): { fleets: Pair<Fleet | null> | undefined; control: VNode } {
  const [token, setToken] = useState(sessionStorage.getItem(TOKEN_KEY) ?? "");
  const [answer, setAnswer] = useState<{ match?: string; fleets?: Pair<Fleet | null>; trouble?: string }>({});
  useEffect(() => {
    sessionStorage.setItem(TOKEN_KEY, token);
    setAnswer({});
    if (!token) return;
    getFleets(GATEWAY, match, token).then(
      (fleets) => setAnswer({ match, fleets }),
      (error) => setAnswer({ trouble: error.status === 401 ? "That is not the admin token." : messageOf(error) }),
    );
  }, [match, token]);

  const fleets = token && answer.match === match ? answer.fleets : undefined;
  const control = fleets ? (
    <button type="button" onClick={() => setToken("")}>
      Hide the fleets
    </button>
  ) : (
    <details>
      <summary>Referee's view</summary>
      <Ask label="Admin token" action="Show both fleets" isSecret onAnswer={(text) => setToken(text.trim())} />
      <p class="alert">{answer.trouble}</p>
    </details>
  );
  return { fleets, control };
}
