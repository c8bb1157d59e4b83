import type { Duplex } from "node:stream";
import { type Batch, encodeOnce, type Hub, type Watch } from "@battleship/hub";
import { Outlet } from "@battleship/sockets";
import { Sender, type WebSocket } from "ws";
import { CLOSE } from "./close-codes.ts";

const TEXT_FRAME = { fin: true, opcode: 1 };

function frame(batch: Batch): Buffer {
  return Buffer.concat(Sender.frame(Buffer.from(JSON.stringify(batch)), TEXT_FRAME));
}

const frameOnce = encodeOnce(frame);

/**
 * Sends one spectator the history and then the live events. A frame is built once and written straight
 * to every socket. That is safe beside ws's own frames, which without compression are never queued.
 */
export function spectate(hub: Hub, { history, live }: Watch, webSocket: WebSocket, socket: Duplex): void {
  const outlet = new Outlet(socket, hub.limits.unsentBytes);
  const close = (code: number, reason: string): void => {
    outlet.shut();
    webSocket.close(code, reason);
  };

  function* frames(): Iterable<Buffer> {
    for (const page of history) if (webSocket.readyState === webSocket.OPEN) yield frame(page);
  }
  const caughtUp = outlet.replay(frames()).catch((err) => {
    hub.log.error({ err }, "a match could not be read for a spectator");
    close(CLOSE.failed, "the journal could not be read");
  });

  const subscription = live.subscribe({
    next(batch) {
      if (webSocket.readyState !== webSocket.OPEN || outlet.send(frameOnce(batch))) return;
      hub.refusals.next({ protocol: "feed", code: "slow-reader" });
      close(CLOSE.tooSlow, "too much was left unread; resume with ?match=ID&after=SEQ");
    },
    complete: () => void caughtUp.then(() => close(CLOSE.matchOver, "the match is over")),
  });
  webSocket.on("close", () => subscription.unsubscribe());
}
