import {
  type Contestant,
  describeEnding,
  describeOutcome,
  type Ending,
  type Fleet,
  type MatchView,
  ofPlayer,
  opponentOf,
  type Pair,
  type Player,
  type Shot,
  type ShotEvent,
  shownName,
  targetOf,
} from "@battleship/core";
import { FleetTally, Grid, type GridProps } from "@battleship/ui";
import type { ComponentChild, VNode } from "preact";
import { Name, PlayerName } from "./names.tsx";

/** In a sentence, a name is cut to this many characters. */
const NAME_IN_SENTENCE = 24;

export interface MatchBoardsProps {
  readonly view: MatchView;
  readonly fleets: Pair<Fleet | null> | undefined;
  /** These three are for a viewer who is playing: their number, their clock, and how to draw the board they fire at. */
  readonly me?: Player;
  readonly clock?: ComponentChild;
  readonly drawTarget?: (props: GridProps) => VNode;
}

/** A match at one moment: who is to fire, the last shot and both boards. */
export function MatchBoards({ view, fleets, me, clock, drawTarget }: MatchBoardsProps): VNode {
  const { rules, players, turn, ended, aimed, lastShot } = view;
  const latest = aimed ?? (lastShot?.result === "wasted" ? undefined : lastShot);

  function side(player: Player): VNode {
    const contestant = ofPlayer(players, player);
    const board = ofPlayer(view.boards, player);
    const last = latest?.player === opponentOf(player) ? latest : me && board.shots.at(-1);
    const label = `${shownName(contestant.name)}'s board`;
    const grid = { label, board, fleet: fleets && ofPlayer(fleets, player), last };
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

  const perishable = ended ? "" : " perishable";
  const story = ended
    ? describeEnding([inSentence(players[0]), inSentence(players[1])], ended)
    : describeLastShots(view, me);
  return (
    <>
      <header class={`headline${perishable}`}>
        <div class="line">
          <h1 class="line" aria-live="polite">
            {headline(view, me)}
          </h1>
          {clock}
        </div>
        <p class={ended ? "quiet story ended" : "quiet story"} aria-live="polite">
          {story}
        </p>
      </header>
      <div class={`sides${perishable}`} style={{ "--rows": rules.rows, "--cols": rules.cols }}>
        {(me ? [opponentOf(me), me] : ([1, 2] as const)).map(side)}
      </div>
    </>
  );
}

export function verdictFor({ winner }: Ending, me: Player | undefined): string {
  if (!winner) return "No result";
  return winner === me ? "You win" : "You lose";
}

function headline({ players, turn, ended, aimed }: MatchView, me: Player | undefined): ComponentChild {
  const about = (player: Player, words: string): VNode => (
    <>
      <Name name={ofPlayer(players, player).name} /> <span>{words}</span>
    </>
  );
  if (ended) return ended.winner && !me ? about(ended.winner, "wins") : verdictFor(ended, me);
  if (aimed) return about(opponentOf(turn), "to answer");
  return turn === me ? "Your turn" : about(turn, "to fire");
}

function inSentence({ name }: Contestant): { name: string } {
  const letters = Array.from(new Intl.Segmenter().segment(shownName(name)), ({ segment }) => segment);
  const short =
    letters.length > NAME_IN_SENTENCE ? `${letters.slice(0, NAME_IN_SENTENCE - 1).join("")}…` : letters.join("");
  // These two marks isolate a right-to-left name, which would otherwise reorder the sentence around it.
  return { name: /[\p{sc=Arabic}\p{sc=Hebrew}\p{Bidi_Control}]/u.test(short) ? `\u2068${short}\u2069` : short };
}

/** A bot fires back at once, so a player's own last shot stays in the text beside the opponent's. */
function describeLastShots(view: MatchView, me: Player | undefined): string {
  const { players, rules, lastShot } = view;
  if (!lastShot) return "No shots yet.";
  const tell = (who: string, shot: Shot | ShotEvent): string =>
    `${who} fired at x ${shot.col}, y ${shot.row}: ${describeOutcome(rules, shot)}.`;
  const mine = me && targetOf(view, me).shots.at(-1);
  const theirs = lastShot.player !== me && tell(inSentence(ofPlayer(players, lastShot.player)).name, lastShot);
  return [mine && tell("You", mine), theirs].filter(Boolean).join(" ");
}
