import { setTimeout as sleep } from "node:timers/promises";
import { type EntryState, hasMoreToPlay } from "@battleship/client";
import { counted, type Fleet, messageOf, ordinal } from "@battleship/core";
import { askEntry, type Venue } from "@battleship/sessions";
import { isRefusal, Refused } from "./exit.ts";
import { verdictOf } from "./score.ts";
import type { Attempt } from "./strategy.ts";

const RETRY_MS = 500;
/** After this many failures in a row while the gateway is up, trying again will not help. */
const MOST_FAILURES = 5;
/** A broken program would forfeit all that it owes within seconds, and that cannot be undone. */
const MOST_FORFEITS = 3;

/** One match of a command's several. */
export interface Game {
  /** From 1. */
  readonly number: number;
  /** Such as "Game 3 of 46". */
  readonly label: string;
  readonly venue: Venue;
}

export interface Series {
  readonly venue: Venue;
  /** With an entry code, the most to play. */
  readonly games: number;
  readonly stopped: AbortSignal;
  tell(line: string): void;
  /** Gives how the match went, or nothing to end the series. */
  play(game: Game): Promise<Attempt | undefined>;
}

/** Plays so many matches, or with an entry code all that the entrant owes. */
export async function playSeries(series: Series): Promise<void> {
  const { venue, games, stopped } = series;
  if (venue.entry !== undefined) return playEntry(series, venue.entry);
  for (let number = 1; number <= games && !stopped.aborted; number++) {
    if (!(await series.play({ number, label: `Game ${number} of ${games}`, venue }))) return;
  }
}

async function playEntry({ venue, games, stopped, tell, play }: Series, code: string): Promise<void> {
  let entry = await askEntry(venue, code);
  let [number, failures, forfeits] = [1, 0, 0];
  let hasQuit = false;
  let unfinishedFleet: Fleet | undefined;
  const onPlaced = (fleet: Fleet): void => {
    unfinishedFleet = fleet;
  };
  if (hasMoreToPlay(entry)) tell(greeting(entry, venue));

  /** Waits for as long as the gateway is away or about to go. */
  async function askAgain(): Promise<EntryState> {
    for (let hasTold = false; ; hasTold = true) {
      const now = await askEntry(venue, code).catch((error) => (isRefusal(error) ? Promise.reject(error) : undefined));
      if (now && !isHeldUp(now)) return now;
      if (!hasTold) tell("The gateway is restarting or cannot be reached. Waiting for it…");
      await sleep(RETRY_MS, undefined, { signal: stopped });
    }
  }

  // If the connection broke during the last of `games`, that match is still resumed and finished.
  const wantsMore = (): boolean => number <= games || (unfinishedFleet !== undefined && entry.presence === "playing");

  while (hasMoreToPlay(entry) && !hasQuit && wantsMore() && forfeits < MOST_FORFEITS) {
    const { name, won, lost, owed, presence } = entry;
    const label = `Game ${won + lost + 1} of ${won + lost + Math.max(1, owed)}`;
    try {
      const resumes = presence === "playing";
      const attempt = await play({ number, label, venue: { ...venue, name, resumes, unfinishedFleet, onPlaced } });
      if (attempt?.view?.ended) unfinishedFleet = undefined;
      hasQuit = !attempt;
      forfeits = attempt && isForfeit(attempt) ? forfeits + 1 : 0;
      [number, failures] = [number + 1, 0];
    } catch (error) {
      if (stopped.aborted) return;
      // The error may be expected: a seat is taken away when the tournament finishes, and refused while the gateway
      // drains.
      const now = await askEntry(venue, code).catch(() => undefined);
      const isUnexplained = now && hasMoreToPlay(now) && !isHeldUp(now);
      if (isUnexplained) {
        if (isRefusal(error) || ++failures >= MOST_FAILURES) throw error;
        tell(`Trying again after this: ${messageOf(error)}`);
        await sleep(RETRY_MS, undefined, { signal: stopped });
      }
    }
    if (stopped.aborted) return;
    entry = await askAgain();
  }
  tell(describePlace(entry));
  if (forfeits < MOST_FORFEITS || !hasMoreToPlay(entry)) return;
  throw new Refused(
    `stopped after ${MOST_FORFEITS} forfeits in a row, to keep the rest. Mend the cause and run it again.`,
  );
}

function isHeldUp(entry: EntryState): boolean {
  return entry.draining && entry.presence !== "playing" && hasMoreToPlay(entry);
}

function isForfeit(attempt: Attempt): boolean {
  return verdictOf(attempt) === "lost" && attempt.view?.ended?.reason !== "sunk";
}

function greeting({ title, name, owed, status, tournament }: EntryState, { tcp, gateway }: Venue): string {
  const page = tcp ? "" : ` The standings: ${gateway.href}#/tournament/${tournament}`;
  const wait = status === "open" ? " It has not started yet, so this waits." : "";
  return `${title}: you play as ${name}, and owe ${counted(owed, "match", "matches")}.${wait}${page}`;
}

function describePlace({ title, name, status, place, of, won, lost, owed, withdrawn }: EntryState): string {
  const standing = `${ordinal(place)} of ${of}, with ${won} won and ${lost} lost`;
  if (withdrawn) return `${title}: ${name} has been withdrawn, and is ${standing}.`;
  if (status === "finished") return `${title} has finished. ${name} is ${standing}.`;
  const left = owed > 0 ? `still owes ${counted(owed, "match", "matches")}` : "owes nothing more";
  return `${title}: ${name} ${left}, and so far is ${standing}.`;
}
