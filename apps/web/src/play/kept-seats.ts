import { openSeat, type Seat } from "@battleship/client";
import { useState } from "preact/hooks";
import { GATEWAY, linkTo, type Where } from "../route.ts";
import { browserStore, tabStore } from "../storage.ts";

/**
 * A seat that this browser holds. The tab knows which one it plays in each room, so a reload comes back to it and a
 * second tab can be the opponent. The browser knows them all, so a closed tab's match can be taken up again.
 */
export interface KeptSeat extends Where {
  readonly token: string;
}

const SEAT = "seat:";
const playedIn = ({ room, tournament }: Where): string => `playing:${JSON.stringify([room, tournament])}`;

/**
 * Builds the seat's URL from the page's own address. The ticket's URL may have another host, which the page may not
 * call.
 */
export function seatOf({ token }: KeptSeat): Seat {
  return openSeat({ url: new URL(`seats/${token}/`, GATEWAY).href });
}

export function tokenOf({ url }: Seat): string {
  return url.split("/").at(-2) ?? "";
}

/** Makes it the seat that this tab plays in its room. */
export function keep(kept: KeptSeat): void {
  browserStore.set(SEAT + kept.token, JSON.stringify(kept));
  tabStore.set(playedIn(kept), JSON.stringify(kept));
}

function seatOfTab(where: Where): KeptSeat | undefined {
  return parse(tabStore.get(playedIn(where)));
}

export function seatsOfBrowser(): KeptSeat[] {
  return browserStore.keys().flatMap((key) => (key.startsWith(SEAT) && parse(browserStore.get(key))) || []);
}

export function forget(kept: KeptSeat): void {
  browserStore.set(SEAT + kept.token, undefined);
  if (seatOfTab(kept)?.token === kept.token) tabStore.set(playedIn(kept), undefined);
}

export interface Sitting {
  readonly kept: KeptSeat | undefined;
  sit(taken: KeptSeat): void;
  standUp(): void;
}

/**
 * The seat that this tab plays in a room. It is read from storage at every render, since `keep` may have changed it.
 */
export function useKeptSeat(where: Where): Sitting {
  const [, redraw] = useState<unknown>();
  const kept = seatOfTab(where);
  return {
    kept,
    sit(taken) {
      keep(taken);
      // The room may have been changed in the form, and every link on the page must follow.
      if (playedIn(taken) === playedIn(where)) redraw({});
      else location.replace(linkToSeat(taken));
    },
    standUp() {
      if (kept) forget(kept);
      redraw({});
    },
  };
}

export function linkToSeat({ room, tournament }: KeptSeat): string {
  return linkTo("play", { room, tournament });
}

function parse(json: string | undefined): KeptSeat | undefined {
  return json === undefined ? undefined : JSON.parse(json);
}
