// journal-1 holds the files of a gateway of release 0.1.0 that was killed, and what it had answered until then.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { scratch } from "./rig.ts";

const fixture = (name) => readFileSync(new URL(`journal-1/${name}`, import.meta.url));

export const FORMAT_1 = JSON.parse(fixture("answered.json"));

export function folderOfFormat1() {
  const data = scratch();
  for (const name of ["journal.sqlite", "journal.sqlite-wal"])
    writeFileSync(join(data, name), gunzipSync(fixture(`${name}.gz`)));
  return data;
}
