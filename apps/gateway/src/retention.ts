import type { Journal } from "@battleship/hub";
import type { Logger } from "pino";

const DAY_MS = 86_400_000;
const SWEEP_MS = 60_000;
/** Deleting this few at a time does not hold up play, even when `--retain` is first used on a long history. */
const MATCHES_A_SWEEP = 100;

/** Deletes finished matches as they pass the given age. Gives a function that stops it. */
export function retain(journal: Journal, days: number, log: Logger): () => void {
  let timer: NodeJS.Timeout | undefined;
  let isStopped = false;
  async function sweep(): Promise<void> {
    const deleted = await journal.prune(Date.now() - days * DAY_MS, MATCHES_A_SWEEP).catch((err) => {
      log.error({ err }, "old matches could not be deleted");
    });
    const pause = Math.max(1000, Math.min(SWEEP_MS, days * DAY_MS));
    if (!isStopped) timer = setTimeout(sweep, deleted === MATCHES_A_SWEEP ? 10 : pause).unref();
  }
  sweep();
  return () => {
    isStopped = true;
    clearTimeout(timer);
  };
}
