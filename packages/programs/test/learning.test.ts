import { expect, test } from "vitest";
import { BOTH_RIGHT, bodyFor, learn } from "./folder.ts";

test("a pair with words, a request and axes all its own teaches them", async () => {
  const words = ["@ splash", "@ bang", "@ glug #"];
  const { verdicts, server, client, told } = await learn({ words, inPath: true, xIsRow: true });
  expect([verdicts, server.isSwapped]).toEqual([BOTH_RIGHT, true]);
  expect(told).toContain("POST /fire/{x}/{y}");
  const outcomes = [{ result: "miss" }, { result: "hit" }, { result: "sunk", ship: 0 }, { result: "sunk", ship: 4 }];
  expect(outcomes.map((outcome) => bodyFor(client, outcome))).toEqual(
    ["splash", "bang", "glug C", "glug D"].map((word) => `x=5&y=7 ${word}`),
  );
});

test("a client that first opens an empty connection, and a server that never closes one, teach as others do", async () => {
  expect((await learn({ client: "knocks-first", server: "stays-open" })).verdicts).toEqual(BOTH_RIGHT);
});

test.each([
  ["always-misses", "differs", /answered "hit=0" to the shot at \d \d \(hit\)/],
  ["crashes", "failed", /ended before it listened.*Play goes on/s],
])("beside a server that %s, the client is tried with the usual wordings", async (fault, verdict, words) => {
  const { verdicts, client, told } = await learn({ server: fault, words: ["hit=0", "hit=1", "hit=1&sunk=#"] });
  expect([verdicts, told]).toEqual([{ server: verdict, client: "understood" }, expect.stringMatching(words)]);
  expect(bodyFor(client, { result: "miss" })).toBe("hit=0");
});

test("a client that cannot fire has failed, with its own output, and its server is still judged", async () => {
  const { verdicts, told } = await learn({ client: "crashes" });
  expect(verdicts).toEqual({ server: "agrees", client: "failed" });
  expect(told).toMatch(/ended without sending anything.*no such module/s);
});
