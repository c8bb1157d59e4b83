import { openCopyOfStore } from "@battleship/store";
import { type Copied, copyJournal, Database } from "@battleship/store/postgres";
import { readTokenFile } from "../admin-token.ts";

/** Copies a stopped gateway's history, rooms, tournaments and admin token into a site's database. */
export async function migrateFolder(folder: string, url: string): Promise<Copied> {
  const database = new Database(url);
  const { journal, close } = openCopyOfStore(folder);
  return copyJournal(journal, readTokenFile(folder), database).finally(close);
}
