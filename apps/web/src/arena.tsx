import {
  describeEnding,
  describeOutcome,
  type Fleet,
  type MatchView,
  ofPlayer,
  opponentOf,
  type Pair,
  type Player,
  type Shot,
  type ShotEvent,
  targetOf,
} from "@battleship/core";
import { FleetTally, Grid, type GridProps } from "@battleship/ui";
import type { VNode } from "preact";
import { PlayerName } from "./parts.tsx";

export interface ArenaProps {
  readonly view: MatchView;
  readonly fleets: Pair<Fleet | null> | undefined;
  /** The viewer, if they are playing, and how their target is drawn. */
  readonly me?: Player;
  readonly drawTarget?: (props: GridProps) => VNode;
}

/** A match at one moment: who is to fire, the last shot and both boards. */
export function Arena({ view, fleets, me, drawTarget }: ArenaProps): VNode {
  const { players, turn, ended, aimed, lastShot } = view;
  const latest = aimed ?? (lastShot?.result === "wasted" ? undefined : lastShot);

  function side(player: Player): VNode {
    const contestant = ofPlayer(players, player);
    const board = ofPlayer(view.boards, player);
    const last = latest?.player === opponentOf(player) ? latest : me && board.shots.at(-1);
    const grid = { label: `${contestant.name}'s board`, board, fleet: fleets && ofPlayer(fleets, player), last };
    const isTarget = me !== undefined && me !== player;
    const flag = ended ? ended.winner === player && "Winner" : turn === player && "To fire";
    return (
      <section
        key={player}
        class={`card stack side${isTarget ? " target" : ""}${isTarget && turn === me && !ended ? " open" : ""}`}
      >
        <header class="row">
          <h2>
            <PlayerName {...contestant} />
          </h2>
          {player === me && <span class="quiet">you</span>}
          {flag && <span class={ended ? "flag won" : "flag"}>{flag}</span>}
        </header>
        {isTarget && drawTarget ? drawTarget(grid) : <Grid {...grid} />}
        <FleetTally board={board} />
      </section>
    );
  }

  return (
    <>
      <header class="headline" aria-live="polite">
        <h1>{headline(view, me)}</h1>
        <p class="quiet">{ended ? describeEnding(players, ended) : lastWord(view, me)}</p>
      </header>
      <div class="sides">{(me ? [opponentOf(me), me] : ([1, 2] as const)).map(side)}</div>
    </>
  );
}

function headline({ players, turn, ended, aimed }: MatchView, me: Player | undefined): string {
  if (ended && !ended.winner) return "No result";
  if (ended?.winner && me) return ended.winner === me ? "You win" : "You lose";
  if (ended?.winner) return `${ofPlayer(players, ended.winner).name} wins`;
  if (aimed) return `Waiting for ${ofPlayer(players, opponentOf(turn)).name}'s server`;
  return turn === me ? "Your turn" : `${ofPlayer(players, turn).name} to fire`;
}

/** A bot answers at once, so a player's own last shot is told beside the opponent's. */
function lastWord(view: MatchView, me: Player | undefined): string {
  const { players, rules, lastShot } = view;
  if (!lastShot) return "No shots yet.";
  const tell = (who: string, shot: Shot | ShotEvent): string =>
    `${who} fired at x ${shot.col}, y ${shot.row}: ${describeOutcome(rules, shot)}.`;
  const mine = me && targetOf(view, me).shots.at(-1);
  const theirs = lastShot.player !== me && tell(ofPlayer(players, lastShot.player).name, lastShot);
  return [mine && tell("You", mine), theirs].filter(Boolean).join(" ");
}
