import { Writable } from "node:stream";
import { FairQueue, UnsentLimit } from "@battleship/sockets";
import { expect, onTestFinished, test, vi } from "vitest";
import { DelayingWriter, ResultDelay } from "./result-delay.ts";

/** A writer on a gateway whose commits have this many matches, with all that it has sent, write by write. */
function writerAt(matchesInCommit) {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const sent = [];
  const socket = new Writable({ write: (chunk, _, done) => sent.push(chunk.toString("latin1")) && done() });
  const unsent = new UnsentLimit({ bytesAnAddress: 1e6, bytesInAll: 1e6, isLimited: () => true });
  const writer = new DelayingWriter({ queue: new FairQueue(), unsent }, socket, "", 100);
  const delay = new ResultDelay(() => matchesInCommit);
  return { sent, writer, hold: (result) => writer.hold(result, delay) };
}

test("on a quiet gateway no result waits", () => {
  expect(writerAt(7).hold("mine")).toBe(false);
});

test.each([
  ["the opponent's shot", "\xfftheirs"],
  ["chat", Buffer.from("\xfftheirs", "latin1")],
])("on a busy one a result leaves in one write with %s", (_, next) => {
  const { sent, writer, hold } = writerAt(8);
  hold("\xfemine ");
  writer.send(next);
  vi.advanceTimersByTime(8);
  expect(sent).toEqual(["\xfemine \xfftheirs"]);
});

test("if nothing follows, it leaves within 8 ms", () => {
  const { sent, hold } = writerAt(8);
  hold("mine");
  expect(sent).toEqual([]);
  vi.advanceTimersByTime(8);
  expect(sent).toEqual(["mine"]);
});

test("a later result is not sent early by the sweep that came for an earlier one", () => {
  const { sent, writer, hold } = writerAt(8);
  hold("first ");
  vi.advanceTimersByTime(7);
  writer.send("theirs");
  hold("second");
  vi.advanceTimersByTime(1);
  expect(sent).toEqual(["first theirs"]);
  vi.advanceTimersByTime(4);
  expect(sent).toEqual(["first theirs", "second"]);
});

test("closing sends it first", () => {
  const { sent, writer, hold } = writerAt(8);
  hold("mine");
  writer.shut();
  expect(sent).toEqual(["mine"]);
});
