import {
  describeEnding,
  END_REASONS,
  type Ending,
  type MatchView,
  ofPlayer,
  opponentOf,
  type Pair,
  type Player,
} from "@battleship/core";

export interface EndingNotice {
  readonly ending: Ending;
  /** CSE 132 never tells a player the opponent's name, but the notice does. */
  readonly names: Pair<string>;
}

const OTHER = "\u0000";

/**
 * Reads the chat line in which a gateway tells a CSE 132 player of a forfeit or an abort. It is the inverse of
 * `describeEnding`, given this player's own name.
 */
export function readEndingNotice(text: string, view: MatchView, me: Player): EndingNotice | undefined {
  const myName = ofPlayer(view.players, me).name;
  const namesWith = (other: string): Pair<string> => (me === 1 ? [myName, other] : [other, myName]);

  function readAs(winner: Player | null, reason: Ending["reason"]): EndingNotice[] {
    const [first, second] = namesWith(OTHER);
    const wording = describeEnding([{ name: first }, { name: second }], { winner, reason, detail: "" });
    const [before = "", after = ""] = wording.split(OTHER);
    const nameEnd = text.indexOf(after, before.length);
    if (!text.startsWith(before) || nameEnd < 0) return [];
    const other = winner ? text.slice(before.length, nameEnd) : ofPlayer(view.players, opponentOf(me)).name;
    return [{ ending: { winner, reason, detail: text.slice(nameEnd + after.length).trim() }, names: namesWith(other) }];
  }

  // If both players have the same name, the notice fits either as the winner. But a player who is still connected to
  // read it can have lost only by running out of time.
  const readings = END_REASONS.flatMap((reason) => {
    const likelyWinner = reason === "timeout" ? opponentOf(view.turn) : me;
    return [...readAs(likelyWinner, reason), ...readAs(opponentOf(likelyWinner), reason)];
  });
  return readings[0] ?? readAs(null, "aborted")[0];
}
