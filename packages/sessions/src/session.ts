import type { SeatOptions } from "@battleship/client";
import {
  type Cell,
  type ChatLine,
  CLASSIC,
  describeEnding,
  type Fleet,
  isClassic,
  type MatchEvent,
  type MatchView,
  type Outcome,
  ofPlayer,
  type Player,
  type Refusal,
  type Result,
  type Rules,
  refuse,
  type Shot,
} from "@battleship/core";
import type { Endpoint } from "@battleship/sockets";
import { type Observable, takeWhile } from "rxjs";

/** Where and as whom to play or watch. If `tcp` is given, `gateway` is not used. */
export interface Venue {
  readonly tcp?: Endpoint | undefined;
  readonly gateway: URL;
  readonly password: string;
  readonly name?: string | undefined;
  readonly room?: string | undefined;
  readonly vs?: string | undefined;
  /** On a gateway, players who share this text never meet. */
  readonly group?: string | undefined;
  /** A tournament's entry code. `name` is then only what this player is called on its own screen. */
  readonly entry?: string | undefined;
  /** Whether the entrant is already in a match, which the session then resumes. */
  readonly resumes?: boolean | undefined;
  /** To resume over TCP, a player must place the same fleet again. The earlier session gave it to `onPlaced`. */
  readonly unfinishedFleet?: Fleet | undefined;
  onPlaced?(fleet: Fleet): void;
  /** Told, in a sentence, why nothing is happening: a silent server, a lost connection. */
  onNotice?(text: string): void;
}

/** The player's own server keeps the fleet, and the gateway calls it. */
export interface RemoteBoard {
  readonly server: NonNullable<SeatOptions["server"]>;
  readonly adminToken?: string | undefined;
}

/** What a player or an observer is told, in the same form for both protocols. `view` already includes the event. */
export type News =
  | { readonly type: "event"; readonly event: MatchEvent; readonly view: MatchView; readonly me: Player | undefined }
  | { readonly type: "turn"; readonly view: MatchView; readonly me: Player | undefined }
  | { readonly type: "lobby"; readonly line: ChatLine };

export const SHOT_REFUSALS = ["off-board", "repeated", "already-held", "withdrawn", "ended"] as const;
export type Fired = Result<Outcome, (typeof SHOT_REFUSALS)[number]>;

/** One player's way through one match. */
export interface Session {
  readonly rules: Rules;
  /** The fleet of a match that this session has resumed. `play` then ignores the one that it is given. */
  readonly heldFleet?: Fleet | undefined;
  /** Places the fleet. The news completes when the server has no more to say, with or without an ending. */
  play(fleet: Fleet): Observable<News>;
  /** After `play`: resolves once there is a seat, with its secret URL if it has one. */
  seated(): Promise<string | undefined>;
  /** Fires on this player's turn, however long that takes. `hangUp` withdraws a shot that is still waiting. */
  fire(cell: Cell, hangUp?: AbortSignal): Promise<Fired>;
  say(text: string): Promise<void>;
  /** Gives up the match if it is not over. */
  close(): Promise<void>;
}

/** A CSE 132 server refused us. As on a `GatewayError`, `isRefusal` makes the command exit with 1 and not with 2. */
export class TurnedAway extends Error {
  readonly isRefusal = true;
}

export const WITHDRAWN = refuse("withdrawn", "the client hung up before its turn, so the shot was not fired");

/** The answer to a shot that comes after the end. */
export function matchOver(view: MatchView | undefined): Refusal<"ended"> {
  return refuse("ended", `the match is over. ${describeEnd(view)}`);
}

/** How a match ended. A CSE 132 server that closes before a win can explain itself only in its last chat line. */
export function describeEnd(view: MatchView | undefined): string {
  if (!view) return "The server closed before the match began.";
  if (view.ended) return describeEnding(view.players, view.ended);
  const line = view.chat.at(-1);
  return `The server closed before a win.${line?.seq === view.seq ? ` Its last words: <${line.from}> ${line.text}` : ""}`;
}

export function describeTurn({ players, turn }: MatchView, me: Player | undefined): string {
  return turn === me ? "Your turn." : `Waiting for ${ofPlayer(players, turn).name} to fire.`;
}

export function isEnding(news: News): boolean {
  return news.type === "event" && news.event.type === "ended";
}

/** Stops after the ending, without waiting for the last chat and the close. */
export function untilEnded(news: Observable<News>): Observable<News> {
  return news.pipe(takeWhile((item) => !isEnding(item), true));
}

/** The opponent's shot, if that is what the news is and it landed. */
export function shotAtMe(news: News): Shot | undefined {
  if (news.type !== "event") return undefined;
  const { event, me } = news;
  return event.type === "shot" && event.player !== me && event.result !== "wasted" ? event : undefined;
}

/** Throws unless the server deals the classic game, which is the only one that a 10×10 program can play. */
export function requireClassic({ rules }: Session): void {
  if (isClassic(rules)) return;
  const dealt = `a ${rules.rows}×${rules.cols} board with ships of ${rules.ships.join(", ")}`;
  throw new TurnedAway(
    `the server deals ${dealt}, and 10×10 programs play only 10×10 with ${CLASSIC.ships.join(", ")}`,
  );
}

/** A gateway's host, without the brackets that an IPv6 address has in a URL. */
export function hostOf(gateway: URL): string {
  return gateway.hostname.replaceAll(/[[\]]/g, "");
}
