import type { Seat } from "@battleship/client";
import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { Interlude, Name, Reconnecting, Trouble } from "../parts.tsx";
import { linkTo } from "../route.ts";
import { useAction } from "../use-action.ts";
import { useMatch } from "../use-match.ts";
import { usePolled } from "../use-polled.ts";
import { useTitle } from "../use-title.ts";
import { Battle } from "./battle.tsx";
import { forget, type KeptSeat, seatOf } from "./kept-seats.ts";
import { SeatChat } from "./seat-chat.tsx";
import { useSeat } from "./use-seat.ts";

interface SeatedProps {
  readonly kept: KeptSeat;
  onDone(): void;
}

/** A seat from its wait to its result. The chat box is the same one throughout, so it keeps its text and focus. */
export function Seated({ kept, onDone }: SeatedProps): VNode {
  const [seat] = useState(() => seatOf(kept));
  const [isLeaving, setLeaving] = useState(false);
  const { state, place, roomChat, isAway, whyGone } = useSeat(seat, !isLeaving);
  const { view, link } = useMatch(place?.match);
  const resigning = useAction(state);
  const { room } = kept;

  // A result that has been seen must not stand in the way of the next "Play now".
  const hasEnded = useRef(false);
  hasEnded.current = view?.ended !== undefined;
  useEffect(() => () => hasEnded.current && forget(kept), []);

  if (isLeaving) return <Leaving seat={seat} onLeft={onDone} />;
  if (whyGone && !view?.ended) {
    return (
      <Interlude title="Your seat is gone">
        <p class="quiet">It was given up, left idle for too long, or taken over.</p>
        <button type="button" class="primary" onClick={onDone}>
          Start again
        </button>
      </Interlude>
    );
  }
  const isPlaying = place && view;
  return (
    <div class={isPlaying ? "stack stage" : "stack narrow"}>
      <Reconnecting when={isAway || link === "reconnecting"} />
      {isPlaying ? (
        <Battle seat={seat} place={place} view={view} />
      ) : (
        <Waiting room={room} isWaiting={state?.phase === "waiting"} onLeave={() => setLeaving(true)} />
      )}
      <div class={isPlaying ? "sides" : "stack"}>
        <SeatChat seat={seat} lines={[...roomChat, ...(view?.chat ?? [])]} isClosed={link === "closed"} heard={state} />
        {isPlaying && (
          <div class="row actions">
            {view.ended ? (
              <button type="button" class="primary" onClick={onDone}>
                Play again
              </button>
            ) : (
              <button type="button" onClick={() => confirm("Resign this match?") && resigning.run(seat.leave)}>
                Resign
              </button>
            )}
            <a class="button" href={linkTo(`match/${view.id}`, { room })}>
              {view.ended ? "Replay" : "Spectators' view"}
            </a>
            {!view.ended && <Trouble what="You have not resigned" cause={resigning.trouble} />}
          </div>
        )}
      </div>
    </div>
  );
}

function Waiting(props: { readonly room: string | undefined; readonly isWaiting: boolean; onLeave(): void }): VNode {
  const { room, isWaiting, onLeave } = props;
  const title = isWaiting ? "Waiting for an opponent" : "Finding your seat…";
  useTitle(title);
  return (
    <Interlude isBusy title={title}>
      <p class="quiet">
        You face whoever joins{" "}
        {room ? (
          <b>
            room <Name name={room} />
          </b>
        ) : (
          "the public room"
        )}{" "}
        next, by either protocol.
      </p>
      <button type="button" onClick={onLeave}>
        Leave
      </button>
    </Interlude>
  );
}

/** The seat is kept until the gateway has said that it is given up, however long that takes. */
function Leaving({ seat, onLeft }: { readonly seat: Seat; onLeft(): void }): VNode {
  const { value: hasLeft, isAway, refusal } = usePolled(() => seat.leave().then(() => true), 2000, seat.url);
  const isDone = hasLeft || refusal?.status === 404;
  useEffect(() => {
    if (isDone) onLeft();
  }, [isDone]);
  return (
    <Interlude isBusy title="Leaving…">
      <Trouble
        what="You have not left yet"
        cause={isAway ? "the gateway is not answering. Trying again" : refusal?.message}
      />
    </Interlude>
  );
}
