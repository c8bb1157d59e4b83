import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratch } from "../../../apps/gateway/test/rig.ts";
import { makeCsv, readText } from "./index.ts";

test.each([
  ["=1+1", "'=1+1"],
  ["+1", "'+1"],
  ["-1", "'-1"],
  ["@SUM(A1)", "'@SUM(A1)"],
  ['Doe, "J"', '"Doe, ""J"""'],
  [-1.5, "-1.5"],
  [null, ""],
])("the cell %j is written as %s", (cell, written) => {
  expect(makeCsv([["a", cell]])).toBe(`a,${written}\n`);
});

test.each([
  ["UTF-8", Buffer.from("café"), { value: "café" }],
  ["UTF-8 with a mark", Buffer.from("\ufeffcafé"), { value: "café" }],
  ["UTF-16", Buffer.from("\ufeffcafé", "utf16le"), { value: "café" }],
  ["Windows-1252", Buffer.from("café", "latin1"), { message: expect.stringContaining("not UTF-8") }],
])("a file in %s is read rightly or refused", (_, bytes, result) => {
  const path = join(scratch(), "file");
  writeFileSync(path, bytes);
  expect(readText(path)).toMatchObject(result);
});
