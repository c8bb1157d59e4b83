import type { Duplex } from "node:stream";
import type { Hub, Watch } from "@battleship/hub";
import { Outlet } from "@battleship/sockets";
import type { WebSocket } from "ws";
import { CLOSE } from "./close-codes.ts";
import { type Courier, frameOf } from "./courier.ts";

/**
 * Sends one spectator the history and then the live events. Frames are written straight to the socket,
 * which is safe beside ws's own: without compression it never queues one.
 */
export function spectate(
  hub: Hub,
  courier: Courier,
  { history, live }: Watch,
  webSocket: WebSocket,
  socket: Duplex,
): void {
  const outlet = new Outlet(socket, hub.limits.unsentBytes);
  const isOpen = (): boolean => webSocket.readyState === webSocket.OPEN;

  function close(code: number, reason: string): void {
    outlet.shut();
    webSocket.close(code, reason);
  }

  function send(frame: Buffer): void {
    if (!isOpen() || outlet.send(frame)) return;
    hub.refusals.next({ protocol: "feed", code: "slow-reader" });
    close(CLOSE.tooSlow, "too much was left unread; resume with ?match=ID&after=SEQ");
  }

  function* pastFrames(): Iterable<Buffer> {
    for (const page of history) {
      if (!isOpen()) return;
      yield frameOf(page);
    }
  }

  const caughtUp = outlet.replay(pastFrames()).catch((err) => {
    hub.log.error({ err }, "a match could not be read for a spectator");
    close(CLOSE.failed, "the journal could not be read");
  });
  const subscription = live.subscribe({
    next: (batch) => courier.post(send, batch),
    async complete() {
      await caughtUp;
      courier.deliver();
      close(CLOSE.matchOver, "the match is over");
    },
  });
  webSocket.on("close", () => subscription.unsubscribe());
}
