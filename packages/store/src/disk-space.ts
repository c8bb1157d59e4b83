import { existsSync, rmSync, statfsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Database, pragma } from "./database.ts";

const MIB = 1024 * 1024;
const PAGE_BYTES = 4096;
/** With less free than this, or than a quarter of a small disk, the rest is kept for the matches in play. */
const KEPT_BYTES = 128 * MIB;
/** A file that holds some space for us in case another program fills the disk. */
const RESERVE_FILE = "reserve";
const RESERVE_BYTES = 4 * MIB;
/** Commits rewrite the same few pages, so rarer checkpoints copy far less. But they need a longer write-ahead file. */
const CHECKPOINT_PAGES = { least: 32, most: 4000 };
const COMMITS_A_LOOK = 64;

/** Watches the room that is left on the journal's disk, and makes it last for the matches in play. */
export class DiskSpace {
  readonly #db: Database;
  readonly #folder: string;
  #checkpointPages = 0;
  #hasReserve: boolean;
  #commits = 0;

  constructor(db: Database, folder: string) {
    this.#db = db;
    this.#folder = folder;
    this.#hasReserve = existsSync(join(folder, RESERVE_FILE));
    this.isNearlyFull();
  }

  isNearlyFull(): boolean {
    const { free, total } = this.#measure();
    const kept = Math.min(KEPT_BYTES, total / 4);
    this.#checkpointWithin(free / 8);
    if (!this.#hasReserve && free > kept + 2 * RESERVE_BYTES) this.#makeReserve();
    // Pages that --retain has freed are used again before the file grows.
    return free < kept && free + Number(pragma(this.#db, "freelist_count")) * PAGE_BYTES < kept;
  }

  noteCommit(): void {
    if (++this.#commits % COMMITS_A_LOOK === 0) this.#checkpointWithin(this.#measure().free / 8);
  }

  /** Gives the reserve up, and says whether there was one. */
  useReserve(): boolean {
    if (!this.#hasReserve) return false;
    this.#hasReserve = false;
    rmSync(join(this.#folder, RESERVE_FILE), { force: true });
    this.#checkpointWithin(0);
    return true;
  }

  /** A disk that will not tell its size, as some network disks do not, is taken to have room. */
  #measure(): { free: number; total: number } {
    try {
      const { bavail, blocks, bsize } = statfsSync(this.#folder);
      if (blocks > 0) return { free: bavail * bsize, total: blocks * bsize };
    } catch {
      // If the disk has really gone, the next commit says so.
    }
    return { free: Number.POSITIVE_INFINITY, total: Number.POSITIVE_INFINITY };
  }

  #checkpointWithin(bytes: number): void {
    const { least, most } = CHECKPOINT_PAGES;
    const pages = Math.max(least, Math.min(most, Math.floor(bytes / PAGE_BYTES)));
    if (pages !== this.#checkpointPages) this.#db.exec(`PRAGMA wal_autocheckpoint = ${pages}`);
    this.#checkpointPages = pages;
  }

  #makeReserve(): void {
    const path = join(this.#folder, RESERVE_FILE);
    // Set either way, so that a quota that refuses the file is not asked again for every seat.
    this.#hasReserve = true;
    try {
      writeFileSync(path, Buffer.alloc(RESERVE_BYTES), { mode: 0o600 });
    } catch {
      rmSync(path, { force: true });
    }
  }
}
