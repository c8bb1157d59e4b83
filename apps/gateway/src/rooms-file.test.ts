import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratch } from "../test/rig.ts";
import { readRoomsFile } from "./rooms-file.ts";

function read(content) {
  const path = join(scratch(), "rooms.json");
  writeFileSync(path, typeof content === "string" || Buffer.isBuffer(content) ? content : JSON.stringify(content));
  const rooms = readRoomsFile(path);
  return rooms.ok ? rooms.value : rooms.message;
}

const LAB = '[{"name": "lab", "rows": 12, "ships": [2, 5], "tcpPort": 3003}]';

test.each([
  ["plain JSON", LAB],
  ["a byte-order mark", `\ufeff${LAB}`],
  ["UTF-16, as PowerShell saves it", Buffer.from(`\ufeff${LAB}`, "utf16le")],
  ["numbers in quotes", LAB.replaceAll(/\d+/g, '"$&"')],
  ["comments, bare keys and last commas", "// ours\n[{ name: 'lab', rows: 12, ships: [2, 5,], tcpPort: 3003 },]"],
])("reads %s, with defaults and the longest ship first", (_, content) => {
  expect(read(content)).toEqual([{ name: "lab", rules: { rows: 12, cols: 10, ships: [5, 2] }, tcpPort: 3003 }]);
});

test("takes the largest rules", () => {
  expect(read([{ name: "big", rows: 100, cols: 100, ships: Array(127).fill(9) }])).toHaveLength(1);
});

test("a name beyond ASCII is kept in UTF-8, and refused with the cause in Windows-1252", () => {
  const text = '[{"name": "café"}]';
  expect([read(text)[0].name, read(Buffer.from(text, "latin1"))]).toEqual(["café", expect.stringMatching(/not UTF-8/)]);
});

test.each([
  ['[{"name": "a"\n"rows": 3}]', /at 2:1/],
  [{ name: "a" }, /not a list/],
  [[{}], /room 1: name/],
  [[{ name: "a", colums: 3 }], /colums/],
  [[{ name: "a", rows: 101 }], /rows: .*100/],
  [[{ name: "a", rows: 100, cols: 100, ships: Array(128).fill(1) }], /ships: .*127/],
  [[{ name: "a", rows: 3, cols: 3 }], /fit its ships on 3×3/],
  [[{ name: "a", vs: "oracle" }], /vs: .*hunt/],
  [[{ name: "a" }, { name: "a" }], /room 2: an earlier room has that name/],
  [
    [
      { name: "a", tcpPort: 4000 },
      { name: "b", tcpPort: 4000 },
    ],
    /tcpPort 4000/,
  ],
])("refuses %j", (content, cause) => {
  expect(read(content)).toMatch(cause);
});
