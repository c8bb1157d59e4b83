import { crc32 } from "node:zlib";

/** How every record is stored: as JSON, with a checksum of that text. SQLite itself checks only its own structure. */
export interface Checked {
  readonly json: string;
  readonly checksum: number;
}

/** The two values to store, in the order of their columns. */
export function withChecksum(value: unknown): [json: string, checksum: number] {
  const json = JSON.stringify(value);
  return [json, crc32(json)];
}

export function verifyChecksum({ json, checksum }: Checked): void {
  if (crc32(json) !== checksum) throw new Error("a stored record does not match its checksum");
}

export function parseChecked<Value>(row: Checked): Value {
  verifyChecksum(row);
  return JSON.parse(row.json);
}
