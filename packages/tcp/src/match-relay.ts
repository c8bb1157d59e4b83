import type { EndedEvent, Player } from "@battleship/core";
import type { Batch, Seating } from "@battleship/hub";
import type { NextObserver, Subscription } from "rxjs";
import { AS_PLAYED, encodeBatch, encodeLoneShot, type Numbering } from "./news.ts";

/** A connection that plays in a match or observes it. */
export interface MatchListener {
  readonly numbering: Numbering;
  /** A shot that did not end the match, as Latin-1 text. */
  hearShot(text: string, shooter: Player): void;
  /** Any other events, with the match's ending if that is among them. */
  hear(bytes: Buffer, ending: EndedEvent | undefined): void;
  /** The match is over, and so are the few seconds of chat after it. */
  chatClosed(): void;
}

const RELAYS = new Map<Seating["match"], MatchRelay>();

/** Carries one match's events to all of its TCP connections, which share one subscription and one encoding. */
export class MatchRelay implements NextObserver<Batch> {
  readonly match: Seating["match"];
  #listeners: readonly MatchListener[] = [];
  #subscription: Subscription | undefined;

  static join({ match, events }: Seating, listener: MatchListener): MatchRelay {
    const relay = RELAYS.get(match) ?? new MatchRelay(match);
    RELAYS.set(match, relay);
    relay.#listeners = relay.#listeners.concat(listener);
    relay.#subscription ??= events.subscribe(relay);
    return relay;
  }

  private constructor(match: Seating["match"]) {
    this.match = match;
  }

  leave(listener: MatchListener): void {
    this.#listeners = this.#listeners.filter((other) => other !== listener);
    if (this.#listeners.length > 0) return;
    this.#subscription?.unsubscribe();
    RELAYS.delete(this.match);
  }

  next(batch: Batch): void {
    const { players } = this.match;
    const first = batch[0];
    if (batch.length === 1 && first?.type === "shot" && first.result !== "wasted") {
      for (const one of this.#listeners) one.hearShot(encodeLoneShot(first, players, one.numbering), first.player);
      return;
    }
    const asPlayed = encodeBatch(batch, players, AS_PLAYED);
    const ending = batch.find((event) => event.type === "ended");
    for (const one of this.#listeners) {
      one.hear(one.numbering === AS_PLAYED ? asPlayed : encodeBatch(batch, players, one.numbering), ending);
    }
  }

  complete(): void {
    RELAYS.delete(this.match);
    for (const one of this.#listeners) one.chatClosed();
  }
}
