import type { Cell, Outcome, Player } from "@battleship/core";
import { formOf, parseResult, type SeatOptions, type SeatState, type SeatTicket } from "@battleship/http/contract";
import { ANSWER_MS, backoffMs, GatewayError, isTransient, request, requestJson, urlAt } from "./request.ts";

/** How long a seat waits for a gateway that has gone away. */
const PATIENCE_MS = 60_000;
const POLL_SECONDS = 25;

export interface Seat extends SeatTicket {
  /**
   * Fires on this player's turn, however long that takes, and rides out a restart of the gateway. Throws a
   * `GatewayError` with the code `off-board`, `repeated`, `already-held` or `ended`.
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
  const headers = { "Content-Type": "application/json", ...(adminToken && { Authorization: `Bearer ${adminToken}` }) };
  const init = { method: "POST", headers, body: JSON.stringify(options) };
  return openSeat(await requestJson<SeatTicket>(urlAt(gateway, "api/seats"), init));
}

/** Takes up a seat again from its ticket, of which only `url` is needed. */
export function openSeat(ticket: SeatTicket): Seat {
  const { url, match, player } = ticket;
  return {
    ...ticket,
    fire: (cell, signal) => persist((isRetry) => fireOnce(url, cell, isRetry, signal), signal),
    state: () => requestJson(urlAt(url, "state")),
    paired: async (onState, signal) =>
      match && player ? { match, player } : persist(() => askIfPaired(url, onState, signal), signal),
    say: async (text) => void (await request(urlAt(url, "chat"), { method: "POST", body: JSON.stringify({ text }) })),
    leave: async () => void (await request(new URL(url), { method: "DELETE" })),
  };
}

/** Repeats an attempt until it gives something, through outages that are shorter than our patience. */
async function persist<Value>(
  attempt: (isRetry: boolean) => Promise<Value | undefined>,
  signal?: AbortSignal,
): Promise<Value> {
  let isRetry = false;
  for (let waited = 0, failures = 0; ; ) {
    const began = Date.now();
    try {
      const value = await attempt(isRetry);
      if (value !== undefined) return value;
      [waited, failures] = [0, 0];
    } catch (error) {
      signal?.throwIfAborted();
      // A request that was held for long had a gateway until just now.
      if (Date.now() - began > PATIENCE_MS) [waited, failures] = [0, 0];
      const isOwnEcho = isRetry && error instanceof GatewayError && error.code === "already-held";
      if (!(isTransient(error) || isOwnEcho) || waited > PATIENCE_MS) throw error;
      const pause = backoffMs(failures++);
      await new Promise((resolve) => setTimeout(resolve, pause));
      waited += pause;
      isRetry = true;
    }
  }
}

async function fireOnce(url: string, cell: Cell, isRetry: boolean, signal?: AbortSignal): Promise<Outcome | undefined> {
  try {
    const response = await request(new URL(`?${formOf(cell)}`, url), { method: "POST", signal });
    const outcome = parseResult(response);
    if (outcome) return outcome;
    throw new GatewayError(new Response(), "own-wording", "the shot landed, but this seat has its own reply wording");
  } catch (error) {
    if (!(error instanceof GatewayError)) throw error;
    if (error.code === "no-opponent") return undefined;
    // If the first try landed and only its reply was lost, the refusal of the second carries the result.
    const earlier = isRetry && parseResult(error.headers.get("Result") ?? "");
    if (earlier) return earlier;
    throw error;
  }
}

async function askIfPaired(
  url: string,
  onState?: (state: SeatState) => void,
  signal?: AbortSignal,
): Promise<{ match: string; player: Player } | undefined> {
  const state = await requestJson<SeatState>(urlAt(url, "state", { wait: POLL_SECONDS }), {
    signal,
    answerMs: POLL_SECONDS * 1000 + ANSWER_MS,
  });
  if (state.match && state.player) return { match: state.match, player: state.player };
  onState?.(state);
  return undefined;
}
