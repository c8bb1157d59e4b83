import type { Duplex } from "node:stream";
import type { Hub, Watch } from "@battleship/hub";
import { BoundedWriter } from "@battleship/sockets";
import type { WebSocket } from "ws";
import { CLOSE } from "./close-codes.ts";
import { type FrameBatcher, frameOf } from "./frame-batcher.ts";

/**
 * Sends one spectator the history and then the live events. Frames are written straight to the socket,
 * which is safe beside ws's own: without compression it never queues one.
 */
export function spectate(
  hub: Hub,
  batcher: FrameBatcher,
  { history, live }: Watch,
  webSocket: WebSocket,
  socket: Duplex,
): void {
  const writer = new BoundedWriter(socket, hub.limits.unsentBytes);
  const isOpen = (): boolean => webSocket.readyState === webSocket.OPEN;

  function close(code: number, reason: string): void {
    writer.shut();
    webSocket.close(code, reason);
  }

  function send(frame: Buffer): void {
    if (!isOpen() || writer.send(frame)) return;
    hub.refusals.next({ protocol: "feed", code: "slow-reader" });
    close(CLOSE.tooSlow, "too much was left unread; resume with ?match=ID&after=SEQ");
  }

  function* pastFrames(): Iterable<Buffer> {
    for (const page of history) {
      if (!isOpen()) return;
      yield frameOf(page);
    }
  }

  const caughtUp = writer.replay(pastFrames()).catch((err) => {
    hub.log.error({ err }, "a match could not be read for a spectator");
    close(CLOSE.failed, "the journal could not be read");
  });
  const subscription = live.subscribe({
    next: (batch) => batcher.post(send, batch),
    async complete() {
      await caughtUp;
      batcher.deliver();
      close(CLOSE.matchOver, "the match is over");
    },
  });
  webSocket.on("close", () => subscription.unsubscribe());
}
