import { chmodSync, copyFileSync, existsSync } from "node:fs";
import { join } from "node:path";
import { messageOf } from "@battleship/core";
import { DatabaseSync } from "@photostructure/sqlite";
import { type Database, failureOf } from "./database.ts";
import { JOURNAL_FILE, LOCK_FILE, openStore, type Store } from "./store.ts";
import { makeTemporaryFolder } from "./temporary-folder.ts";

/** Opens a stopped gateway's journal without changing its folder. Opening may upgrade it, so that is done to a copy. */
export function openCopyOfStore(folder: string): Store {
  if (!existsSync(join(folder, JOURNAL_FILE)))
    throw new Error(`${folder} has no ${JOURNAL_FILE}; give a gateway's folder with --data`);
  const lock = holdStill(folder);
  const { path: copy, remove: removeCopy } = makeTemporaryFolder("battleship-copy-");
  const remove = (): void => {
    lock?.close();
    removeCopy();
  };
  try {
    for (const name of [JOURNAL_FILE, `${JOURNAL_FILE}-wal`]) {
      if (!existsSync(join(folder, name))) continue;
      copyFileSync(join(folder, name), join(copy, name));
      chmodSync(join(copy, name), 0o600);
    }
    const { journal, close } = openStore(copy);
    return {
      journal,
      close() {
        close();
        remove();
      },
    };
  } catch (error) {
    remove();
    throw new Error(messageOf(error).replaceAll(copy, folder));
  }
}

/** Takes a reader's lock on the folder. That fails while a gateway runs there, and keeps one from starting. */
function holdStill(folder: string): Database | undefined {
  if (!existsSync(join(folder, LOCK_FILE))) return undefined;
  const lock = new DatabaseSync(join(folder, LOCK_FILE), { readOnly: true });
  try {
    lock.exec("BEGIN; SELECT * FROM sqlite_schema");
    return lock;
  } catch (error) {
    lock.close();
    throw failureOf(error) === "locked"
      ? new Error(`a gateway is using the data folder ${folder}; stop it first`)
      : error;
  }
}
