import { fileURLToPath } from "node:url";
import { beforeEach, describe, expect, test } from "vitest";
import { scratch } from "../../../apps/gateway/test/rig.ts";
import { KINDS } from "../src/index.ts";
import { checked, faultIn } from "./outcome.ts";

const CLIENT = fileURLToPath(new URL("client.mjs", import.meta.url));
const run = (protocol, fault) =>
  checked(`${protocol}-client`, 0, { run: `"${process.execPath}" "${CLIENT}" ${protocol} ${fault} {port} {x} {y}` });

// Each run copies the current folder.
beforeEach(() => {
  const before = process.cwd();
  process.chdir(scratch());
  return () => process.chdir(before);
});

describe.each(["http", "tcp"])("a %s client", (protocol) => {
  test.each(protocol === "http" ? ["none", "query-only", "asks-for-a-page"] : ["none"])(
    "that is right passes (%s)",
    async (choice) => {
      expect(await run(protocol, choice)).toMatchObject({ outcome: "conforms", failed: [], noted: [], notRun: [] });
    },
  );

  test.each(Object.keys(KINDS[`${protocol}-client`].cases))("with just one fault is caught by %s", async (name) => {
    expect(await run(protocol, name)).toMatchObject(faultIn(`${protocol}-client`, name));
  });
});

test.each([
  ["hello", /writeUTF/],
  ["placement", /swapped/],
  ["move", /writeInt.*writeShort/],
])("the usual cause of a wrong %s is named", async (name, cause) => {
  expect((await run("tcp", name)).verdict(name).cause).toMatch(cause);
});

test("a client that wants another wording is given the options for it, and its traceback", async () => {
  const { remarks, verdict } = await run("http", "reads-result");
  expect(remarks).toEqual([
    expect.stringContaining("battleship join --reply-miss 'hit=0&sink=0' --reply-hit 'hit=1&sink=0'"),
  ]);
  expect(verdict("reads-result").output).toMatch(/no sink field/);
});

test("a client that needs no other wording is told of none", async () => {
  expect((await run("http", "records-result")).remarks).toEqual([]);
});

test.each([
  ["other-file", "records-result"],
  ["as-printed", "records-sink"],
])("a client that differs harmlessly (%s) gets a note on %s", async (quirk, name) => {
  expect(await run("http", quirk)).toMatchObject({ outcome: "conforms", noted: [name] });
});
