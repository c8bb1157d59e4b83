import { getCrossTable, type Standing, type TournamentState } from "@battleship/client";
import { type Pair, shownName } from "@battleship/core";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Name } from "../names.tsx";
import { GATEWAY } from "../route.ts";
import { usePolled } from "../use-polled.ts";
import { PairDialog } from "./pair-dialog.tsx";
import { useVisiblePart } from "./use-visible-part.ts";

const POLL_MS = 2000;
// Sizes in rem. Cells grow to fill the frame, and where the smallest do not fit it scrolls.
const HEAD_HEIGHT = 2.8;
const NAME_WIDTH = { share: 0.36, most: 14 };
const CELL_WIDTH = { least: 3.2, most: 9 };
const CELL_HEIGHT = { least: 1.7, most: 4.5 };

/** Works out which of `count` rows or columns are visible in a frame of size `room` that is scrolled by `scrolled`. */
function inSight(count: number, room: number, scrolled: number, { least, most }: typeof CELL_WIDTH): Sight {
  const fitting = Math.max(1, Math.min(count, Math.floor(room / least)));
  const size = Math.min(most, room / fitting);
  const first = Math.max(0, Math.min(count - fitting, Math.round(scrolled / size)));
  return { first, end: first + fitting, size, hidden: Math.max(0, count - fitting) * size };
}

interface Sight {
  readonly first: number;
  readonly end: number;
  readonly size: number;
  /** How far there is to scroll. */
  readonly hidden: number;
}

/**
 * Everyone against everyone, best first. 200 entrants have 40,000 cells, so only those in sight are drawn: the
 * table stands still in its frame, and scrolling changes what it holds.
 */
export function CrossTable({ state }: { readonly state: TournamentState }): VNode {
  const { id, standings, live } = state;
  const wins = usePolled(() => getCrossTable(GATEWAY, id), POLL_MS, id).value?.wins;
  const [frame, visible = { left: 0, top: 0, width: 0, height: 0 }] = useVisiblePart();
  const [opened, setOpened] = useState<Pair<Standing>>();
  const nameWidth = Math.min(NAME_WIDTH.most, visible.width * NAME_WIDTH.share);
  const across = inSight(standings.length, visible.width - nameWidth, visible.left, CELL_WIDTH);
  const down = inSight(standings.length, visible.height - HEAD_HEIGHT, visible.top, CELL_HEIGHT);
  const columns = visible.width > 0 ? standings.slice(across.first, across.end) : [];
  const rows = visible.width > 0 ? standings.slice(down.first, down.end) : [];
  const inPlay = new Set(live.flatMap(({ entrants: [a, b] }) => [`${a} ${b}`, `${b} ${a}`]));

  function cell(own: Standing, other: Standing): VNode {
    const [won, lost] = [wins?.[own.number]?.[other.number] ?? 0, wins?.[other.number]?.[own.number] ?? 0];
    const isLive = inPlay.has(`${own.number} ${other.number}`);
    if (won + lost === 0 && !isLive) return <td key={other.number} class={own === other ? "self" : undefined} />;
    const words = `${shownName(own.name)} against ${shownName(other.name)}: ${won} won, ${lost} lost${isLive ? ", playing" : ""}`;
    return (
      <td key={other.number} class={won > lost ? "ahead" : won < lost ? "behind" : "level"}>
        <button type="button" aria-label={words} title={words} onClick={() => setOpened([own, other])}>
          {won + lost > 0 && `${won}–${lost}`}
          {isLive && <span class="pulse" />}
        </button>
      </td>
    );
  }

  const sizes = {
    name: nameWidth,
    head: HEAD_HEIGHT,
    across: across.size,
    down: down.size,
    right: across.hidden,
    below: down.hidden,
  };
  const style = Object.fromEntries(Object.entries(sizes).map(([name, size]) => [`--${name}`, `${size}rem`]));
  return (
    <section class="card cross perishable" ref={frame} style={{ ...style, "--columns": columns.length }}>
      <div>
        <table aria-label="Cross table" aria-rowcount={standings.length + 1} aria-colcount={standings.length + 1}>
          <thead>
            <tr>
              <td class="quiet">Won–lost, by row. A cell opens its replays.</td>
              {columns.map(({ number, place, name }) => (
                <th key={number} scope="col">
                  <b>{place}</b> <Name name={name} />
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map((own) => (
              <tr key={own.number}>
                <th scope="row">
                  <span class="line">
                    <b>{own.place}</b> <Name name={own.name} />
                  </span>
                </th>
                {columns.map((other) => cell(own, other))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {opened && <PairDialog state={state} pair={opened} onClose={() => setOpened(undefined)} />}
    </section>
  );
}
