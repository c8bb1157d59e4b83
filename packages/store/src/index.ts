export type { SqliteJournal } from "./journal.ts";
export { JOURNAL_FILE, openStore } from "./store.ts";
export { openCopyOfStore } from "./store-copy.ts";
export { makeTemporaryFolder } from "./temporary-folder.ts";
