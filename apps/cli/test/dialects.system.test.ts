// The rarer habits of students' programs. Each case starts many processes or waits a time limit out,
// so `npm test` has only the usual ones.
import { expect, test } from "vitest";
import { BLANK, BOTH_RIGHT, bodyFor, learn } from "../../../packages/programs/test/folder.ts";
import { boardOf, FLEET, unusedPort } from "../../gateway/test/rig.ts";

const NODE = `"${process.execPath}"`;
/** It must be long enough for the programs that do not hang to start on a busy machine. */
const SHORT_MS = 5000;

test.each([
  [
    "has commas",
    { separator: "," },
    boardOf(FLEET)
      .replaceAll(/(?<=.)(?=.)/g, ",")
      .replace("C", "X"),
  ],
  ["was left in a form that it cannot read", {}, boardOf(FLEET).replaceAll(/(?<=.)(?=.)/g, " ")],
  ["is replaced by a fleet of its own", { deals: `${boardOf(FLEET)}_____DD_\n` }, BLANK],
])("a server whose board file %s gets a fleet all the same", async (_, quirks, board) => {
  const { verdicts, client } = await learn(quirks, { files: { "board.txt": board } });
  expect(verdicts).toEqual(BOTH_RIGHT);
  expect(client.layout.files.map(({ name }) => name)).toEqual(["board.txt", "opponent_board.txt"]);
});

test("a server that reads a file of its own choosing is given its fleet there", async () => {
  const files = { "own_board.txt": boardOf(FLEET), "ships.txt": boardOf(FLEET), "opponent_board.txt": BLANK };
  expect((await learn({ reads: "ships.txt" }, { files })).verdicts).toEqual(BOTH_RIGHT);
});

test("a client that prompts, at the port that its server also wants", async () => {
  const port = await unusedPort();
  const flags = { client: `${NODE} client.cjs`, clientInput: "{x1},{y1}", serverPort: port, clientPort: port };
  expect((await learn({ port }, { flags })).verdicts).toEqual(BOTH_RIGHT);
});

test("a client that wants another of the usual wordings is given it", async () => {
  const { client } = await learn({ server: "crashes", words: ["hit=0&sink=0", "hit=1&sink=0", "hit=1&sink=#"] });
  expect([client.evidence, bodyFor(client, { result: "hit" })]).toEqual(["records", "hit=1&sink=0"]);
});

test.each([
  ["repeats", "repeats"],
  ["exits", "says"],
  ["says-noisily", "says"],
  ["tells-its-server", "records"],
])("a client that only %s shows that it understands", async (fault, evidence) => {
  expect((await learn({ client: fault }, { files: {} })).client.evidence).toBe(evidence);
});

test("a client that marks a hit and a miss alike is not believed for what it prints", async () => {
  const { verdicts, told } = await learn({ client: "marks-alike" }, { flags: { server: "exit 1" } });
  expect([verdicts.client, told]).toEqual(["unsure", expect.stringMatching(/Nothing that your client writes/)]);
});

test("a client that only repeats a stranger's replies is not said to understand them", async () => {
  const { verdicts, client } = await learn(
    { client: "repeats", words: ["0", "1", "1"] },
    { files: {}, flags: { server: "exit 1" } },
  );
  expect([verdicts.client, bodyFor(client, { result: "miss" })]).toEqual(["unsure", "0"]);
});

test("a client that loses a sinking hit is told of a plain one", async () => {
  const { client, told } = await learn({ client: "loses-sinks" });
  expect([bodyFor(client, { result: "sunk", ship: 4 }), told]).toEqual([
    "hit=1",
    expect.stringMatching(/does not record a shot that sinks a ship/),
  ]);
});

test("a sink that the server never tells is spelled like the others, and a last word that the client loses is left out", async () => {
  const { client, server } = await learn({ neverSinks: "B", lastWord: "Well played" });
  expect(bodyFor(client, { result: "sunk", ship: 1 })).toBe("hit=1&sink=B");
  expect([server.replies.last, client.replies.last]).toEqual([expect.stringMatching(/Well played$/), undefined]);
});

test.each([
  [{ client: "hangs" }, "client", 1],
  [{ server: "never-listens" }, "server", 1],
])("a program that hangs is started once: %j", async (quirks, program, starts) => {
  const { logged, told } = await learn(quirks, { timeoutMs: SHORT_MS });
  expect([logged(program).length, told]).toEqual([starts, expect.stringMatching(/within 5 s/)]);
});

test("a server that never answers is asked once", async () => {
  const { verdicts, told } = await learn({ server: "never-answers" }, { timeoutMs: SHORT_MS });
  expect([verdicts, told.match(/did not answer within/g).length]).toEqual([
    { server: "failed", client: "understood" },
    1,
  ]);
});

test("a client that floods its output for ever is stopped, and understood", async () => {
  const { verdicts, client } = await learn({ client: "never-exits" }, { timeoutMs: SHORT_MS });
  expect([verdicts, client.neverExits]).toEqual([BOTH_RIGHT, true]);
});
