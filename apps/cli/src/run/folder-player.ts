import type { Verdicts } from "@battleship/programs";
import type { News, Venue } from "@battleship/sessions";
import type { Attempt } from "../strategy.ts";
import type { OpenSession } from "../with-sessions.ts";

/** Where one match is played, and who hears of it. */
export interface MatchSetup {
  readonly venue: Venue;
  readonly open: OpenSession;
  /** Aborts when the user stops the command. */
  readonly stopped: AbortSignal;
  onNews(news: News): void;
}

/** A folder's programs, ready to play one match after another. */
export interface FolderPlayer {
  /** If the folder's own programs keep the match from starting, it prints why and gives nothing. */
  play(setup: MatchSetup): Promise<Attempt | undefined>;
  /** The worst that each program has done so far. */
  verdicts(): Verdicts;
  /** Whether the person who picks the cells has typed "quit". */
  hasQuit?(): boolean;
}
