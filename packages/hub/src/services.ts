import type { GroupCommit } from "./group-commit.ts";
import type { Journal } from "./journal.ts";
import type { Limits } from "./limits.ts";
import type { Quotas } from "./quotas.ts";
import type { Holdings } from "./shards.ts";

/** What the rooms, tables and guests of one hub share. */
export interface Services {
  readonly limits: Limits;
  /** The house bots. */
  readonly strategies: readonly string[];
  /** Whether the gateway is about to stop, so that no match may start. */
  readonly isDraining: boolean;
  readonly journal: Journal;
  readonly commits: GroupCommit;
  /** When a turn runs out, this says whether trouble at another gateway may be to blame. A lone gateway gives undefined. */
  excuse?(): Promise<boolean> | undefined;
  readonly holdings: Holdings;
  readonly quotas: Quotas;
}
