import type { Seat } from "@battleship/client";
import {
  type Cell,
  type ChatLine,
  checkTarget,
  type Fleet,
  mayFire,
  messageOf,
  type Player,
  targetOf,
} from "@battleship/core";
import { ChatLog } from "@battleship/ui";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Arena } from "../arena.tsx";
import { Ask, Reconnecting } from "../parts.tsx";
import { linkTo } from "../route.ts";
import { useMatch } from "../use-match.ts";
import { NoMatchYet } from "../watch/match-page.tsx";
import { Picker } from "./picker.tsx";

export interface Place {
  readonly match: string;
  readonly player: Player;
  readonly fleet: Fleet | null;
}

export function Battle({
  seat,
  place,
  onLeave,
}: {
  readonly seat: Seat;
  readonly place: Place;
  onLeave(): void;
}): VNode {
  const { match, player: me, fleet } = place;
  const followed = useMatch(match);
  const [trouble, setTrouble] = useState("");
  /** How many of this player's shots had landed at the last click. One click a turn counts. */
  const [firedAfter, setFiredAfter] = useState(-1);
  const { view } = followed;
  if (!view) return <NoMatchYet {...followed} />;

  const target = targetOf(view, me);
  const canFire = (cell: Cell): boolean =>
    mayFire(view, me) && firedAfter < target.shots.length && !checkTarget(target, cell);
  const complain = (error: unknown): void => setTrouble(view.ended ? "" : messageOf(error));

  function fire(cell: Cell): void {
    setTrouble("");
    setFiredAfter(target.shots.length);
    seat.fire(cell).catch((error) => {
      setFiredAfter(-1);
      complain(error);
    });
  }

  return (
    <div class="stack stage">
      <Reconnecting when={followed.link === "reconnecting"} />
      <Arena
        view={view}
        me={me}
        fleets={view.ended?.fleets ?? (me === 1 ? [fleet, null] : [null, fleet])}
        drawTarget={(grid) => <Picker {...grid} canPick={canFire} onPick={fire} />}
      />
      <p class="alert" role="alert">
        {trouble}
      </p>
      <div class="sides">
        <SeatChat seat={seat} lines={view.chat} />
        <div class="row actions">
          {view.ended ? (
            <button type="button" class="primary" onClick={onLeave}>
              Play again
            </button>
          ) : (
            <button type="button" onClick={() => confirm("Resign this match?") && seat.leave().catch(complain)}>
              Resign
            </button>
          )}
          <a class="button" href={linkTo(`match/${match}`)}>
            {view.ended ? "Replay" : "Spectators' view"}
          </a>
        </div>
      </div>
    </div>
  );
}

export function SeatChat({ seat, lines }: { readonly seat: Seat; readonly lines: readonly ChatLine[] }): VNode {
  const [trouble, setTrouble] = useState("");
  const say = (text: string): Promise<void> =>
    seat.say(text).then(
      () => setTrouble(""),
      (error) => setTrouble(`Not sent: ${messageOf(error)}.`),
    );
  return (
    <section class="card stack">
      <ChatLog lines={lines} />
      <Ask label="Say something" action="Send" onAnswer={say} />
      <p class="alert" role="alert">
        {trouble}
      </p>
    </section>
  );
}
