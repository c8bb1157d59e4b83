import { openSeat, type Seat } from "@battleship/client";
import { GATEWAY } from "../route.ts";
import { browserStore, tabStore } from "../storage.ts";

/**
 * A seat that this browser holds. The tab knows which one it plays in each room, so a reload comes back to it and a
 * second tab can be the opponent. The browser knows them all, so a closed tab's match can be taken up again.
 */
export interface KeptSeat {
  readonly token: string;
  readonly room: string | undefined;
}

const SEAT = "seat:";
const playedIn = (room: string | undefined): string => `playing:${room ?? ""}`;

/** The URL in a ticket is the gateway's public one, which a page from any other of its addresses may not ask. */
export function seatOf({ token }: KeptSeat): Seat {
  return openSeat({ url: new URL(`seats/${token}/`, GATEWAY).href });
}

export function tokenOf({ url }: Seat): string {
  return url.split("/").at(-2) ?? "";
}

/** Makes it the seat that this tab plays in its room. */
export function keep(kept: KeptSeat): void {
  browserStore.set(SEAT + kept.token, JSON.stringify(kept));
  tabStore.set(playedIn(kept.room), JSON.stringify(kept));
}

export function seatOfTab(room: string | undefined): KeptSeat | undefined {
  return parse(tabStore.get(playedIn(room)));
}

export function seatsOfBrowser(): KeptSeat[] {
  return browserStore.keys().flatMap((key) => (key.startsWith(SEAT) && parse(browserStore.get(key))) || []);
}

export function forget({ token, room }: KeptSeat): void {
  browserStore.set(SEAT + token, undefined);
  if (seatOfTab(room)?.token === token) tabStore.set(playedIn(room), undefined);
}

function parse(json: string | undefined): KeptSeat | undefined {
  return json === undefined ? undefined : JSON.parse(json);
}
