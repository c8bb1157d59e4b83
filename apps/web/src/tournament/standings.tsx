import type { Standing } from "@battleship/client";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Badge, Name } from "../names.tsx";
import { attendanceOf } from "./attendance.tsx";
import { RatingAxis, RatingBar, type Scale, scaleFor } from "./rating-bar.tsx";
import { usePageTurner } from "./use-page-turner.ts";
import { useSlidingRows } from "./use-sliding-rows.ts";

/** With more entrants than this, not all fit on a projector, and there is a box to find a name. */
const AT_A_GLANCE = 24;

const plain = (text: string): string => text.normalize("NFKD").replaceAll(/\p{M}/gu, "").toLowerCase();

export function Standings({ standings }: { readonly standings: readonly Standing[] }): VNode {
  const [wanted, setWanted] = useState("");
  const frame = usePageTurner();
  const scale = scaleFor(standings);
  const shown = standings.filter(({ name }) => plain(name).includes(plain(wanted.trim())));
  const body = useSlidingRows(shown.map(({ number }) => number));
  const rowsInView = Math.min(AT_A_GLANCE, standings.length);
  return (
    <section class="card standings perishable" ref={frame} style={{ "--rows": rowsInView }}>
      <table aria-label="Standings">
        <thead>
          <tr>
            <th class="place" aria-label="Place" />
            <th class="who">
              {standings.length > AT_A_GLANCE ? (
                <input
                  type="search"
                  aria-label="Find a name"
                  placeholder="Find a name"
                  onInput={(event) => setWanted(event.currentTarget.value)}
                />
              ) : (
                "Entrant"
              )}
            </th>
            <th class="figure">Won</th>
            <th class="figure">Lost</th>
            <th class="figure owed">Owed</th>
            <th class="rating">Rating</th>
            <th class="interval">
              <RatingAxis scale={scale} />
            </th>
            <th class="state" aria-label="Presence" />
          </tr>
        </thead>
        <tbody ref={body}>
          {/* Rows stay in place and change their text, which is far less work for a browser than moving them. */}
          {shown.map((standing, index) => (
            <Row key={index} standing={standing} scale={scale} />
          ))}
        </tbody>
      </table>
      {shown.length === 0 && <p class="quiet">{wanted ? "Nobody has such a name." : "Nobody is enrolled yet."}</p>}
    </section>
  );
}

function Row({ standing, scale }: { readonly standing: Standing; readonly scale: Scale }): VNode {
  const { place, name, bot, played, won, lost, owed, rating } = standing;
  const attendance = attendanceOf(standing);
  return (
    <tr class={attendance}>
      <td class="place">
        <span class={won > 0 ? `place-${place}` : undefined}>{place === 1 && won === 0 ? "–" : place}</span>
      </td>
      <th class="who" scope="row">
        <span class="player">
          <Name name={name} />
          {bot && <Badge protocol="bot" />}
        </span>
      </th>
      <td class="figure won">{won}</td>
      <td class="figure">{lost}</td>
      <td class="figure owed">{owed}</td>
      <td class="rating">{played > 0 ? rating : "–"}</td>
      <td class="interval">
        <RatingBar standing={standing} scale={scale} />
      </td>
      <td class="state">
        <span class={`presence ${attendance}`} title={attendance}>
          <span>{attendance}</span>
        </span>
      </td>
    </tr>
  );
}
