import type { TournamentState } from "@battleship/client";
import { CLASSIC, type MatchView, makeBoard, ofPlayer, opponentOf, type Player, shotsFired } from "@battleship/core";
import { Thumbnail } from "@battleship/ui";
import type { VNode } from "preact";
import { useEffect, useMemo } from "preact/hooks";
import { readMatches } from "../match-list.tsx";
import { Name } from "../names.tsx";
import { linkTo } from "../route.ts";
import { useMatch } from "../use-match.ts";
import { usePolled } from "../use-polled.ts";
import { isNarrow } from "./narrow.ts";
import { Slots } from "./slots.ts";

/**
 * How many matches are shown. Only these are followed, since a large tournament's whole feed is too much for a phone.
 */
const PLACES = { tall: 6, low: 4, narrow: 2 };
const TALL_PX = 900;
const FRAME_MS = 150;
/** Another match may take a match's place this long after its end, or this long after its last shot. */
const RESULT_MS = 3000;
const IDLE_MS = 10_000;

export function LiveBoards({ state }: { readonly state: TournamentState }): VNode {
  const { id: tournament, live } = state;
  const places = isNarrow() ? PLACES.narrow : innerHeight < TALL_PX ? PLACES.low : PLACES.tall;
  const slots = useMemo(() => new Slots(places), [places]);
  const recent = usePolled(() => readMatches({ tournament }, "ended", places), 3000, places);
  const shown = slots.fill(live.map(({ match }) => match).reverse(), recent.value?.matches.map(({ id }) => id) ?? []);
  return (
    <section class="boards perishable" aria-label="Matches" style={{ "--board-rows": places / 2 }}>
      {shown.map((match) => (
        <SmallMatch key={match} id={match} tournament={tournament} slots={slots} />
      ))}
      {shown.length === 0 && <p class="empty quiet">Matches appear here as they are played.</p>}
    </section>
  );
}

function SmallMatch({
  id,
  tournament,
  slots,
}: {
  readonly id: string;
  readonly tournament: string;
  readonly slots: Slots;
}): VNode {
  const { view, refusal } = useMatch(id, FRAME_MS);
  const isOver = view?.ended !== undefined || refusal !== undefined;
  useEffect(() => {
    slots.setReleased(id, false);
    const timer = setTimeout(() => slots.setReleased(id, true), isOver ? RESULT_MS : IDLE_MS);
    return () => clearTimeout(timer);
  }, [slots, isOver, view && shotsFired(view)]);
  return (
    <a class="card small-match" href={linkTo(`match/${id}`, { tournament })}>
      {([1, 2] as const).map((player) =>
        view ? <SmallSide key={player} view={view} player={player} /> : <OpenWater key={player} />,
      )}
    </a>
  );
}

/** An empty board, shown for the moment that it takes to load the next match. */
function OpenWater(): VNode {
  return (
    <div>
      <p class="line" />
      <Thumbnail board={makeBoard(CLASSIC)} />
    </div>
  );
}

function SmallSide({ view, player }: { readonly view: MatchView; readonly player: Player }): VNode {
  const { players, boards, ended, lastShot } = view;
  const { name } = ofPlayer(players, player);
  const board = ofPlayer(boards, player);
  const last = !ended && lastShot?.player === opponentOf(player) ? lastShot : undefined;
  return (
    <div class={ended && ended.winner !== player ? "beaten" : undefined}>
      <p class="line">
        <Name name={name} />
        {ended?.winner === player && <span class="flag won">Won</span>}
      </p>
      <Thumbnail board={board} fleet={ended && ofPlayer(ended.fleets, player)} last={last} />
    </div>
  );
}
