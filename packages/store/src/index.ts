export type { SqliteJournal } from "./journal.ts";
export * from "./store.ts";
