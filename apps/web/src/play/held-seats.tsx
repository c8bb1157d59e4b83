import { ofPlayer, opponentOf } from "@battleship/core";
import { clockFace } from "@battleship/ui";
import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Name } from "../names.tsx";
import { goTo } from "../route.ts";
import { usePolled } from "../use-polled.ts";
import { useTitle } from "../use-title.ts";
import { forget, type KeptSeat, keep, linkToSeat, seatOf, seatsOfBrowser } from "./kept-seats.ts";

const POLL_MS = 1000;
/** A waiting seat is seldom checked: it gets a match only while its own tab is open, and that tab shows the match. */
const WAITING_POLL_MS = 60_000;

/** Offers a link back to each match that this browser is playing, for a player who has closed or left its tab. */
export function HeldSeats(): VNode {
  const [seats] = useState(seatsOfBrowser);
  return (
    <>
      {seats.map((kept) => (
        <HeldSeat key={kept.token} kept={kept} />
      ))}
    </>
  );
}

function HeldSeat({ kept }: { readonly kept: KeptSeat }): VNode | null {
  const [isPlaying, setPlaying] = useState(false);
  const everyMs = isPlaying ? POLL_MS : WAITING_POLL_MS;
  const { value: state, refusal } = usePolled(() => seatOf(kept).state(), everyMs, kept.token, everyMs);
  useEffect(() => {
    setPlaying(state?.phase === "playing");
    if (state?.phase === "ended" || refusal?.status === 404) forget(kept);
  }, [state, refusal]);
  const isMyTurn = state?.phase === "playing" && state.turn === state.player;
  const warning = isMyTurn ? `${clockFace(state.turnLeftMs ?? 0)} Your turn` : undefined;
  useTitle(warning);

  if (state?.phase !== "playing" || !state.players || !state.player) return null;
  function comeBack(event: Event): void {
    event.preventDefault();
    keep(kept);
    goTo(linkToSeat(kept));
  }
  return (
    <section class="alert row held">
      <p>
        Your match against <Name name={ofPlayer(state.players, opponentOf(state.player)).name} /> is still on.{" "}
        <b class="perishable">{warning}</b>
      </p>
      <a class="button primary push" href={linkToSeat(kept)} onClick={comeBack}>
        Back to your match
      </a>
    </section>
  );
}
