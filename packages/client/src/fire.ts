import { type Cell, isSameCell, type Outcome } from "@battleship/core";
import { formOf, parseResult, type SeatState } from "@battleship/http/contract";
import { type Attempt, pause, persist } from "./persist.ts";
import { GatewayError, request, requestJson, urlAt } from "./request.ts";

/** How often the gateway is asked whether it still holds a shot that has no answer. */
const CHECK_MS = 10_000;
/**
 * After a lost connection the gateway may still hold our shot. We then send it again this often, to learn its result.
 */
const RESEND_MS = 1000;

/**
 * Fires from the seat at `url`, and sends the shot again whenever its connection fails. That never fires twice: the
 * gateway refuses a cell that has been fired on, and its refusal carries the result.
 */
export async function fire(url: string, cell: Cell, signal?: AbortSignal): Promise<Outcome> {
  if (![cell?.row, cell?.col].every((number) => Number.isInteger(Number(number))))
    throw new TypeError("fire takes one cell, as { row, col } with two whole numbers");
  return persist(
    url,
    async (attempt) => {
      try {
        return outcomeOf(await sendShot(url, cell, attempt, signal));
      } catch (error) {
        if (!(error instanceof GatewayError)) throw error;
        if (error.code === "no-opponent") return undefined;
        if (!attempt.isRetry) throw error;
        const earlier = parseResult(error.headers.get("Result") ?? "");
        if (earlier) return earlier;
        if (error.code !== "already-held") throw error;
        await pause(RESEND_MS, signal);
        return undefined;
      }
    },
    signal,
  );
}

function outcomeOf(reply: string): Outcome {
  const outcome = parseResult(reply);
  if (outcome) return outcome;
  throw new GatewayError(new Response(), "own-wording", "the shot landed, but this seat has its own reply wording");
}

/**
 * A held shot can rightly wait minutes for its turn, so instead of a timeout, the seat's state shows if it was lost.
 */
async function sendShot(url: string, cell: Cell, { heard }: Attempt, signal?: AbortSignal): Promise<string> {
  const sending = new AbortController();
  const giveUp = (): void => sending.abort(signal?.reason);
  const check = async (): Promise<void> => {
    const { held, shots } = await requestJson<SeatState>(urlAt(url, "state"), { signal: sending.signal });
    heard();
    if (!held || shots.opponent.some((shot) => isSameCell(shot, cell))) throw new Error("the shot's answer was lost");
  };
  signal?.throwIfAborted();
  signal?.addEventListener("abort", giveUp);
  // A refused check is no reason to fail: the shot is sent again, and gets a refusal of its own.
  const fail = (error: unknown): void => sending.abort(error instanceof GatewayError ? undefined : error);
  const checks = setInterval(() => check().catch(fail), CHECK_MS);
  try {
    return await request(new URL(`?${formOf(cell)}`, url), { method: "POST", signal: sending.signal, isHeld: true });
  } finally {
    clearInterval(checks);
    signal?.removeEventListener("abort", giveUp);
  }
}
