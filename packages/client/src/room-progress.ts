import type { MatchEvent } from "@battleship/core";
import { getEvents, listMatches, type Whereabouts } from "./matches.ts";
import { isTransient } from "./request.ts";

/** A finished match is remembered this long on the gateway's clock, which is well past its last chat. */
const REMEMBER_MS = 60_000;

/** How far a follower has come in each match of a room, so that it can fetch just what it missed. */
export class RoomProgress {
  readonly #gateway: string | URL;
  readonly #where: Whereabouts;
  /** The last event passed on, for each match that may still bring more. */
  readonly #seen = new Map<string, number>();
  /** When each finished match ended, oldest first. */
  readonly #ended = new Map<string, number>();
  /** The start time of the newest match that began before we started following. */
  #beforeStart: number | undefined;
  /** The start time of the newest match that we have seen. */
  #newest = 0;

  constructor(gateway: string | URL, where: Whereabouts) {
    this.#gateway = gateway;
    this.#where = where;
  }

  async markStart(): Promise<void> {
    this.#beforeStart ??= (await listMatches(this.#gateway, { ...this.#where, limit: 1 })).matches[0]?.startedAt ?? 0;
  }

  /** Says whether the event is the next one of its match. Any other is a repeat, or comes again later. */
  advance(event: MatchEvent): boolean {
    const { match, seq, type, at } = event;
    if (seq !== (this.#seen.get(match) ?? 0) + 1) return false;
    this.#seen.set(match, seq);
    if (type === "started") this.#newest = Math.max(this.#newest, at);
    if (type === "ended") this.#ended.set(match, at);
    if (type === "started" || type === "ended") this.#forgetOld();
    return true;
  }

  /** A match is forgotten only once a much newer one has started, or `missed` would fetch it again. */
  #forgetOld(): void {
    for (const [match, endedAt] of this.#ended) {
      if (endedAt + REMEMBER_MS >= this.#newest) return;
      this.#ended.delete(match);
      this.#seen.delete(match);
    }
  }

  /** The missed events, a match at a time. Call it once the feed is open again. */
  async *missed(): AsyncIterable<MatchEvent[]> {
    const started = await this.#startedSince();
    for (const match of new Set([...this.#seen.keys(), ...started])) {
      const events = getEvents(this.#gateway, match, this.#seen.get(match));
      const missed = await events.catch((error) => (isTransient(error) ? Promise.reject(error) : []));
      if (missed.length > 0) yield missed;
    }
  }

  async #startedSince(): Promise<string[]> {
    const ids: string[] = [];
    let cursor: string | undefined;
    do {
      const { matches, next } = await listMatches(this.#gateway, { ...this.#where, limit: 200, cursor });
      const newer = matches.filter(
        ({ startedAt }) => startedAt >= this.#newest && startedAt > (this.#beforeStart ?? 0),
      );
      ids.push(...newer.map(({ id }) => id));
      cursor = newer.length === matches.length ? (next ?? undefined) : undefined;
    } while (cursor);
    return ids.reverse();
  }
}
