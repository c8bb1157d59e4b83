import type { Cell, Outcome, Player } from "@battleship/core";
import type { SeatOptions, SeatState, SeatTicket } from "@battleship/http/contract";
import { fire } from "./fire.ts";
import { persist } from "./persist.ts";
import { bearer, request, requestJson, urlAt } from "./request.ts";

/** A wait for an opponent is renewed this often, which is how a connection that has gone silent is noticed. */
const POLL_SECONDS = 10;

export interface Seat extends SeatTicket {
  /**
   * Fires on this player's turn, however long that takes, and rides out a restart or a dropped network.
   * Throws a `GatewayError` with the code `off-board`, `repeated`, `already-held` or `ended`.
   */
  fire(cell: Cell, signal?: AbortSignal): Promise<Outcome>;
  state(): Promise<SeatState>;
  /** Resolves once there is an opponent. Until then `onState` gets each state, with the room's chat. */
  paired(onState?: (state: SeatState) => void, signal?: AbortSignal): Promise<{ match: string; player: Player }>;
  say(text: string): Promise<void>;
  /** Resigns a live match, and otherwise gives the seat up. */
  leave(): Promise<void>;
}

export async function takeSeat(gateway: string | URL, options: SeatOptions = {}, adminToken?: string): Promise<Seat> {
  const headers = { "Content-Type": "application/json", ...(adminToken && bearer(adminToken)) };
  const init = { method: "POST", headers, body: JSON.stringify(options) };
  return openSeat(await requestJson<SeatTicket>(urlAt(gateway, "api/seats"), init));
}

/** Takes up a seat again from its ticket, of which only `url` is needed. */
export function openSeat(ticket: SeatTicket): Seat {
  const { url, match, player } = ticket;
  if (!url) throw new TypeError("openSeat takes an object, as in openSeat({ url })");
  return {
    ...ticket,
    fire: (cell, signal) => fire(url, cell, signal),
    state: () => requestJson(urlAt(url, "state")),
    paired: async (onState, signal) =>
      match && player ? { match, player } : persist(url, () => askIfPaired(url, onState, signal), signal),
    say: async (text) => void (await request(urlAt(url, "chat"), { method: "POST", body: JSON.stringify({ text }) })),
    leave: async () => void (await request(new URL(url), { method: "DELETE" })),
  };
}

async function askIfPaired(
  url: string,
  onState?: (state: SeatState) => void,
  signal?: AbortSignal,
): Promise<{ match: string; player: Player } | undefined> {
  const state = await requestJson<SeatState>(urlAt(url, "state", { wait: POLL_SECONDS }), {
    signal,
    waitMs: POLL_SECONDS * 1000,
  });
  if (state.match && state.player) return { match: state.match, player: state.player };
  onState?.(state);
  return undefined;
}
