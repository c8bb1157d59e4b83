import type { Seat } from "@battleship/client";
import type { ComponentChild, ComponentChildren, VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { PageNotice, Reconnecting, Trouble } from "../notices.tsx";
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
  /** Whom the player will face. */
  readonly waitingFor: ComponentChild;
  /** The label of the button that leads on from a result. */
  readonly onward: string;
  /** Whether there is nothing more to play. If the gateway then takes a waiting seat away, no error is shown. */
  readonly isDone?: boolean;
  /** A line to show beside the buttons. */
  readonly children?: ComponentChild;
  onEnded?(): void;
  onDone(): void;
}

/**
 * Shows a seat while it waits, plays and has a result. One chat box serves all three, so it keeps its text and focus.
 */
export function Seated({ kept, waitingFor, onward, isDone, children, onEnded, onDone }: SeatedProps): VNode {
  const [seat] = useState(() => seatOf(kept));
  const [isLeaving, setLeaving] = useState(false);
  const { state, place, roomChat, isAway, whyGone } = useSeat(seat, !isLeaving);
  const { view, link } = useMatch(place?.match);
  const resigning = useAction(state);
  const { room, tournament } = kept;

  // Leaving the page of a finished match forgets the seat, so that "Play now" starts a new match and not this one.
  const hasEnded = useRef(false);
  hasEnded.current = view?.ended !== undefined;
  useEffect(() => () => hasEnded.current && forget(kept), []);
  useEffect(() => {
    if (hasEnded.current) onEnded?.();
  }, [hasEnded.current]);
  const isNeedless = isDone && whyGone !== undefined && !place;
  useEffect(() => {
    if (isNeedless) onDone();
  }, [isNeedless]);

  if (isLeaving) return <Leaving seat={seat} onLeft={onDone} />;
  if (whyGone && !view?.ended) {
    return (
      <PageNotice title="Your seat is gone">
        <p class="quiet">{whyGone}</p>
        <button type="button" class="primary" onClick={onDone}>
          Start again
        </button>
      </PageNotice>
    );
  }
  const isPlaying = place && view;
  return (
    <div class={isPlaying ? "stack stage" : "stack narrow"}>
      <Reconnecting when={isAway || link === "reconnecting"} />
      {isPlaying ? (
        <Battle seat={seat} place={place} view={view} />
      ) : (
        <Waiting isWaiting={state?.phase === "waiting"} onLeave={() => setLeaving(true)}>
          <p class="quiet">{waitingFor}</p>
          {children}
        </Waiting>
      )}
      <div class={isPlaying ? "sides" : "stack"}>
        <SeatChat seat={seat} lines={[...roomChat, ...(view?.chat ?? [])]} isClosed={link === "closed"} heard={state} />
        {isPlaying && (
          <div class="row actions">
            {view.ended ? (
              <button type="button" class="primary" onClick={onDone}>
                {onward}
              </button>
            ) : (
              <button type="button" onClick={() => confirm("Resign this match?") && resigning.run(seat.leave)}>
                Resign
              </button>
            )}
            <a class="button" href={linkTo(`match/${view.id}`, { room, tournament })}>
              {view.ended ? "Replay" : "Spectators' view"}
            </a>
            {children}
            {!view.ended && <Trouble what="You have not resigned" cause={resigning.trouble} />}
          </div>
        )}
      </div>
    </div>
  );
}

function Waiting(props: { readonly isWaiting: boolean; readonly children: ComponentChildren; onLeave(): void }): VNode {
  const { isWaiting, children, onLeave } = props;
  const title = isWaiting ? "Waiting for an opponent" : "Finding your seat…";
  useTitle(title);
  return (
    <PageNotice isBusy title={title}>
      {children}
      <button type="button" onClick={onLeave}>
        Leave
      </button>
    </PageNotice>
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
    <PageNotice isBusy title="Leaving…">
      <Trouble
        what="You have not left yet"
        cause={isAway ? "the gateway is not answering. Trying again" : refusal?.message}
      />
    </PageNotice>
  );
}
