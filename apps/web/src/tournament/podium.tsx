import type { Standing } from "@battleship/client";
import { counted, ordinal } from "@battleship/core";
import type { VNode } from "preact";
import { Name } from "../names.tsx";

const NAMES_A_STEP = 3;

/** The first three places. Those who are tied share a step, and an entrant with no win is left off. */
export function Podium({ standings }: { readonly standings: readonly Standing[] }): VNode {
  const steps = [1, 2, 3]
    .map((place) => [place, standings.filter((one) => one.place === place && one.won > 0)] as const)
    .filter(([, tied]) => tied.length > 0);
  return (
    <ol class="card podium" aria-label="Podium">
      {steps.map(([place, tied]) => (
        <li key={place} class={`place-${place}`}>
          {tied.slice(0, NAMES_A_STEP).map(({ number, name }) => (
            <Name key={number} name={name} />
          ))}
          {tied.length > NAMES_A_STEP && <span class="quiet">and {tied.length - NAMES_A_STEP} more</span>}
          <div>
            <b>{ordinal(place)}</b> {counted(tied[0]?.won ?? 0, "win")}
          </div>
        </li>
      ))}
    </ol>
  );
}
