import type { Standing } from "@battleship/client";
import type { VNode } from "preact";
import { Name } from "../names.tsx";

const COUNTED = ["playing", "present", "missing"] as const;
/** How many of the missing are named, while the tournament runs and before it starts. */
const NAMED = { brief: 8, full: 40 };

/** Someone who has left with nothing more to play is not missing. */
export function attendanceOf({ presence, withdrawn, owed }: Standing): Standing["presence"] | "withdrawn" | "done" {
  if (withdrawn) return "withdrawn";
  return owed === 0 ? "done" : presence;
}

export function Attendance({
  standings,
  isFull,
}: {
  readonly standings: readonly Standing[];
  readonly isFull: boolean;
}): VNode {
  const who = (attendance: string): Standing[] => standings.filter((one) => attendanceOf(one) === attendance);
  const missing = who("missing").sort((a, b) => a.number - b.number);
  const named = missing.slice(0, isFull ? NAMED.full : NAMED.brief);
  return (
    <section class="card attendance perishable" aria-label="Attendance">
      <p class="row">
        {COUNTED.map((attendance) => (
          <span key={attendance} class={`presence ${attendance}`}>
            <b>{who(attendance).length}</b> {attendance}
          </span>
        ))}
      </p>
      <ul aria-label="Missing">
        {named.map(({ number, name }) => (
          <li key={number}>
            <Name name={name} />
          </li>
        ))}
        {missing.length > named.length && <li>and {missing.length - named.length} more</li>}
      </ul>
    </section>
  );
}
