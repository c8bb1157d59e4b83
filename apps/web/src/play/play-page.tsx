import { GatewayError, openSeat, type Seat, type SeatState } from "@battleship/client";
import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Interlude, Reconnecting } from "../parts.tsx";
import { usePolled } from "../use-polled.ts";
import { Battle, type Place, SeatChat } from "./battle.tsx";
import { Setup } from "./setup.tsx";

/** Kept for the tab: a reload comes back to the seat, and a second tab can be the opponent. */
const SEAT_KEY = "battleship.seat";

export function PlayPage({ room }: { readonly room: string | undefined }): VNode {
  const [url, setUrl] = useState(sessionStorage.getItem(SEAT_KEY) ?? "");
  function keep(next: string): void {
    sessionStorage.setItem(SEAT_KEY, next);
    setUrl(next);
  }
  if (!url) return <Setup room={room} onSeat={(seat) => keep(seat.url)} />;
  return <Seated key={url} seat={openSeat({ url })} onLeave={() => keep("")} />;
}

interface SeatedProps {
  readonly seat: Seat;
  onLeave(): void;
}

function Seated(props: SeatedProps): VNode {
  const [place, setPlace] = useState<Place>();
  return place ? <Battle {...props} place={place} /> : <Waiting {...props} onPaired={setPlace} />;
}

function Waiting({ seat, onLeave, onPaired }: SeatedProps & { onPaired(place: Place): void }): VNode {
  const ask = (): Promise<SeatState | null> =>
    seat
      .state()
      .catch((error) => (error instanceof GatewayError && error.status === 404 ? null : Promise.reject(error)));
  const { value: state, trouble } = usePolled(ask, 400, seat.url);
  useEffect(() => {
    if (state?.match && state.player) onPaired({ match: state.match, player: state.player, fleet: state.fleet });
  }, [state]);
  // The seat is paired only while this request is open, so nobody is paired with a tab that was closed.
  useEffect(() => {
    const waiting = new AbortController();
    if (trouble === undefined) seat.paired(undefined, waiting.signal).catch(() => "the poll above shows what is wrong");
    return () => waiting.abort();
  }, [trouble === undefined]);

  if (state === null) {
    return (
      <Interlude title="Your seat is gone">
        <p class="quiet">It was given up, or left idle for too long.</p>
        <button type="button" class="primary" onClick={onLeave}>
          Start again
        </button>
      </Interlude>
    );
  }
  return (
    <div class="stack narrow">
      <Reconnecting when={trouble !== undefined} />
      <Interlude isBusy title={state?.phase === "waiting" ? "Waiting for an opponent" : "Finding your seat…"}>
        <p class="quiet">You face whoever joins this room next, by either protocol.</p>
        <button type="button" onClick={() => seat.leave().then(onLeave, onLeave)}>
          Leave
        </button>
      </Interlude>
      <SeatChat seat={seat} lines={state?.chat ?? []} />
    </div>
  );
}
