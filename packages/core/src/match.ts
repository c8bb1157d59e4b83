import { type BadTarget, checkTarget, type Outcome, strike } from "./board.ts";
import type { Cell } from "./cell.ts";
import { judgeClaim } from "./claim.ts";
import {
  type ChatLine,
  type Contestant,
  type EndedEvent,
  type Ending,
  type LandedEvent,
  type MatchEvent,
  ofPlayer,
  opponentOf,
  type Pair,
  type Player,
  type StartedEvent,
  type WastedEvent,
} from "./events.ts";
import type { Fleet } from "./fleet.ts";
import { describeEnding } from "./narration.ts";
import { accept, type Refusal, type Result, refuse } from "./result.ts";
import type { Rules } from "./rules.ts";
import { type MatchView, mayFire, targetOf } from "./view.ts";

/** A match's public view and its secret fleets. A fleet is null if its player's own server keeps it and reports results. */
export interface Match {
  readonly view: MatchView;
  readonly fleets: Pair<Fleet | null>;
}

export type Command =
  | { readonly type: "fire" | "waste"; readonly player: Player; readonly cell: Cell }
  | { readonly type: "report"; readonly claim: Outcome }
  | ({ readonly type: "chat" } & ChatLine)
  | ({ readonly type: "end" } & Ending);

export type Rejection = BadTarget | "ended" | "out-of-turn";

const WASTED_SHOTS_A_CELL = 50;

export function startMatch(match: string, rules: Rules, players: Pair<Contestant>, at: number): StartedEvent {
  const [first, second] = players;
  const publicly = ({ name, protocol }: Contestant): Contestant => ({ name, protocol });
  return { match, seq: 1, at, type: "started", rules, players: [publicly(first), publicly(second)] };
}

/** Turns a command into the events that follow from it, or a rejection. It changes nothing. */
export function decide(match: Match, command: Command, at: number): Result<MatchEvent[], Rejection> {
  const { view } = match;
  if (command.type === "chat") {
    return accept([{ match: view.id, seq: view.seq + 1, at, type: "chat", from: command.from, text: command.text }]);
  }
  const over = checkLive(view);
  if (over) return over;
  if (command.type === "end") return accept([end(match, command, view.seq + 1, at)]);
  if (command.type === "report") return report(match, command.claim, at);
  if (!mayFire(view, command.player)) return refuse("out-of-turn", "it is not this player's turn");
  return command.type === "fire" ? fire(match, command.cell, at) : accept(waste(match, command.cell, at));
}

/** Refuses, with the result, once the match is over. */
export function checkLive({ ended, players }: MatchView): Refusal<"ended"> | undefined {
  return ended && refuse("ended", `the match is over. ${describeEnding(players, ended)}`);
}

function fire(match: Match, cell: Cell, at: number): Result<MatchEvent[], BadTarget> {
  const { id, seq, turn } = match.view;
  const board = targetOf(match.view, turn);
  const fleet = ofPlayer(match.fleets, opponentOf(turn));
  const refusal = checkTarget(board, cell);
  if (refusal) return refusal;
  if (fleet) return accept(land(match, cell, strike(board, fleet, cell), at));
  return accept([{ match: id, seq: seq + 1, at, type: "aimed", player: turn, row: cell.row, col: cell.col }]);
}

function report(match: Match, claim: Outcome, at: number): Result<MatchEvent[], "out-of-turn"> {
  const { aimed, seq, turn } = match.view;
  if (!aimed) return refuse("out-of-turn", "no shot is waiting for its result");
  const judged = judgeClaim(targetOf(match.view, turn), aimed, claim);
  if (judged.ok) return accept(land(match, aimed, judged.value, at));
  const detail = `The board cannot be right: ${judged.message}. Start it again with a whole fleet.`;
  return accept([end(match, { winner: turn, reason: "foul", detail }, seq + 1, at)]);
}

function land(match: Match, { row, col }: Cell, { result, ship }: Outcome, at: number): MatchEvent[] {
  const { id, seq, turn } = match.view;
  // Two literals, since adding `ship` to a spread copy gives each such event a shape of its own, which slows V8 down.
  const shot: LandedEvent =
    ship === undefined
      ? { match: id, seq: seq + 1, at, type: "shot", player: turn, row, col, result }
      : { match: id, seq: seq + 1, at, type: "shot", player: turn, row, col, result, ship };
  if (result === "miss" || targetOf(match.view, turn).hitsLeft > 1) return [shot];
  return [shot, end(match, { winner: turn, reason: "sunk", detail: "" }, seq + 2, at)];
}

function waste(match: Match, { row, col }: Cell, at: number): MatchEvent[] {
  const { id, seq, turn, rules, wasted } = match.view;
  const allowed = WASTED_SHOTS_A_CELL * rules.rows * rules.cols;
  if (ofPlayer(wasted, turn) >= allowed) {
    const detail = `More than ${allowed} shots were repeated or off the board.`;
    return [end(match, { winner: opponentOf(turn), reason: "foul", detail }, seq + 1, at)];
  }
  const shot: WastedEvent = { match: id, seq: seq + 1, at, type: "shot", player: turn, row, col, result: "wasted" };
  return [shot];
}

function end({ view, fleets }: Match, { winner, reason, detail }: Ending, seq: number, at: number): EndedEvent {
  return { match: view.id, seq, at, type: "ended", winner, reason, detail, fleets };
}
