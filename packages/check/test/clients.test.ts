import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, describe, expect, test } from "vitest";
import { checked, commandFor, faultIn, untested } from "./outcome.ts";

// Every run is in a copy of the folder, so all the tests can share this empty one.
const folder = mkdtempSync(join(tmpdir(), "battleship-test-"));
afterAll(() => rmSync(folder, { recursive: true }));

function run(protocol, fault) {
  const command = `${commandFor("client.cjs")} ${protocol} ${fault} {port} {x} {y}`;
  const project = { folder, [protocol === "http" ? "client" : "tcpClient"]: command, timeoutMs: 20_000 };
  // Only a wrong hello is found by waiting for the time limit.
  return checked(`${protocol}-client`, 0, { project, timeoutMs: fault === "hello" ? 1500 : 20_000 });
}

/** For each fault, what else its verdict and its report must say. */
const FAULTS = {
  http: [
    ["request-http"],
    ["method"],
    ["path"],
    ["coordinates"],
    [
      "reads-result",
      { output: expect.stringMatching(/no sink field/) },
      {
        remarks: [
          expect.stringMatching(/battleship join --reply-miss ['"]hit=0&sink=0['"] --reply-hit ['"]hit=1&sink=0['"]/),
        ],
      },
    ],
    ["records-result", {}, { remarks: [] }],
    ["records-sink"],
    ["refusal"],
  ],
  tcp: [
    ["hello", { cause: expect.stringMatching(/writeUTF/) }],
    ["password"],
    ["placement", { cause: expect.stringMatching(/swapped/) }],
    ["move", { cause: expect.stringMatching(/writeInt.*writeShort/) }],
    ["waits-for-turn"],
    ["fresh-cells"],
    ["broadcast"],
    ["non-ascii"],
    ["split-writes"],
  ],
};

describe.concurrent.each(["http", "tcp"])("a %s client", (protocol) => {
  const kind = `${protocol}-client`;

  test("has a fault below for every case", () => expect(untested(kind, FAULTS[protocol])).toEqual([]));

  test.each(protocol === "http" ? ["none", "query-only", "asks-for-a-page", "keeps-a-list"] : ["none"])(
    "that is right passes (%s)",
    async (choice) => {
      expect(await run(protocol, choice)).toMatchObject({ outcome: "conforms", failed: [], noted: [], notRun: [] });
    },
  );

  test.for(FAULTS[protocol])("with just one fault is caught by %s", async ([name, verdict = {}, more = {}]) => {
    const report = await run(protocol, name);
    expect(report).toMatchObject({ ...faultIn(kind, name), ...more });
    expect(report.verdict(name)).toMatchObject(verdict);
  });
});

test.concurrent.each([
  ["other-file", "records-result"],
  ["as-printed", "records-sink"],
  ["crashes-last", "reads-result"],
])("a client that differs harmlessly (%s) gets a note on %s", async (quirk, name) => {
  expect(await run("http", quirk)).toMatchObject({ outcome: "conforms", noted: [name] });
});

test.concurrent("a client that needs a file which its folder lacks is told so", async () => {
  const { outcome, remarks } = await run("http", "needs-its-record");
  expect([outcome, remarks]).toEqual(["conforms", [expect.stringContaining("crashes without opponent_board.txt")]]);
});

test.concurrent("a client that marks another cell than it fired at is shown its board", async () => {
  const { failed, verdict } = await run("http", "counts-from-1");
  expect(failed).toEqual(["records-result"]);
  expect(verdict("records-result")).toMatchObject({
    problem: "it fired at x=4&y=7, and marked another cell",
    came: expect.stringContaining("___X______"),
  });
});
