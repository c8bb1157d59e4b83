import { Writable } from "node:stream";
import { expect, onTestFinished, test, vi } from "vitest";
import { ResultDelay } from "./result-delay.ts";

/** Writes a result to each of so many sockets in one commit, and gives what each has sent, write by write. */
function commit(results) {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const delay = new ResultDelay();
  const sockets = Array.from({ length: results }, () => {
    const sent = [];
    const writev = (chunks, done) => sent.push(chunks.map(({ chunk }) => chunk).join(" ")) && done();
    const socket = Object.assign(new Writable({ writev }), { sent });
    delay.hold(socket);
    socket.write("mine");
    return socket;
  });
  return { delay, sockets, last: sockets.at(-1) };
}

test("on a quiet gateway no result waits", () => {
  expect(commit(7).sockets.map(({ sent }) => sent)).toEqual(Array(7).fill(["mine"]));
});

test("on a busy one a result leaves in one write with what follows it", () => {
  const { delay, last } = commit(8);
  last.write("theirs");
  delay.release(last);
  expect(last.sent).toEqual(["mine theirs"]);
});

test("if nothing follows, it leaves within 8 ms", () => {
  const { last } = commit(8);
  expect(last.sent).toEqual([]);
  vi.advanceTimersByTime(8);
  expect(last.sent).toEqual(["mine"]);
});
