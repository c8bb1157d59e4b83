import { PassThrough } from "node:stream";
import { setImmediate as nextTurn } from "node:timers/promises";
import { expect, test } from "vitest";
import { BoundedWriter, FairQueue, UnsentLimit } from "./index.ts";

const limits = { bytesAnAddress: 2 ** 30, bytesInAll: 2 ** 30, isLimited: () => true };
const writerTo = (socket) =>
  new BoundedWriter({ queue: new FairQueue(), unsent: new UnsentLimit(limits) }, socket, "", 100);

test("live output may wait up to the limit, and past it nothing more is sent", () => {
  const stalled = new PassThrough({ highWaterMark: 0 });
  const writer = writerTo(stalled);
  expect([100, 1, 1].map((size) => writer.send(Buffer.alloc(size)))).toEqual([true, true, false]);
  writer.send(Buffer.alloc(50));
  expect(stalled.writableLength).toBe(101);
});

test("history is read only as the reader takes it, and live output follows it", async () => {
  const socket = new PassThrough();
  const writer = writerTo(socket);
  let pagesRead = 0;
  async function* pages() {
    while (pagesRead++ < 100) yield Buffer.alloc(64 * 1024, "h");
  }
  const replayed = writer.replay(pages());
  writer.send(Buffer.from("live"));
  for (let turn = 0; turn < 20; turn++) await nextTurn();
  expect(pagesRead).toBeLessThan(4);

  const all = socket.toArray();
  await replayed;
  socket.end();
  expect(Buffer.concat(await all).indexOf("live")).toBe(100 * 64 * 1024);
});
