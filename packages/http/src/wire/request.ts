import type { Socket } from "node:net";
import { type Collected, collect } from "./collect.ts";
import { headerOf, splitMessage } from "./message.ts";
import { findShot, MAX_BODY_BYTES } from "./shot.ts";

const MAX_HEAD_BYTES = 16 * 1024;
/** After a whole shot that nothing frames, and after a request that promised more than it has sent. */
const SHORT_PAUSE_MS = 150;
const LONG_PAUSE_MS = 1000;

/** Reads one request from a client that Node's own parser might refuse. */
export function collectRequest(socket: Socket, deadlineMs: number): Promise<Collected> {
  let wasToldToGoOn = false;
  return collect(socket, {
    maxBytes: MAX_HEAD_BYTES + MAX_BODY_BYTES,
    deadlineMs,
    patienceMs(text) {
      const message = splitMessage(text);
      const { hasBlankLine, framing, body, startLine } = message;
      if (hasBlankLine && Number(headerOf(message, "content-length")) > MAX_BODY_BYTES) return 0;
      if (hasBlankLine && !wasToldToGoOn && framing === "short" && headerOf(message, "expect")) {
        wasToldToGoOn = true;
        socket.write("HTTP/1.1 100 Continue\r\n\r\n");
      }

      const hasShot = findShot(message).ok;
      if (framing === "short") return hasShot && body ? LONG_PAUSE_MS : Number.POSITIVE_INFINITY;
      if (hasBlankLine && body === "") return hasShot || /^(GET|HEAD) |=/.test(startLine) ? 0 : LONG_PAUSE_MS;
      if (hasBlankLine && framing === "whole") return 0;
      if (!hasShot) return hasBlankLine ? LONG_PAUSE_MS : Number.POSITIVE_INFINITY;
      if (body && framing === "whole") return 0;
      return text.includes("\n") ? SHORT_PAUSE_MS : LONG_PAUSE_MS;
    },
  });
}
