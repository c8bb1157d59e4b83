import type { Socket } from "node:net";
import { headerOf, type LooseMessage, splitMessage } from "../wire/message.ts";
import { findShot, MAX_BODY_BYTES } from "../wire/shot.ts";
import { type Collected, type Collecting, collect } from "./collect.ts";

const MAX_HEAD_BYTES = 16 * 1024;
const SHORT_PAUSE_MS = 150;
const LONG_PAUSE_MS = 1000;
const UNTIL_DEADLINE = Number.POSITIVE_INFINITY;

export interface RequestReading extends Pick<Collecting, "waitForShare"> {
  /** For a client whose own form is known, so that its request needs no pause to show that it is whole. */
  isWhole?(text: string): boolean;
}

/** Reads one request from a client that Node's own parser might refuse. */
export function collectRequest(
  socket: Socket,
  deadlineMs: number,
  { waitForShare, isWhole }: RequestReading = {},
): Promise<Collected> {
  let wasToldToGoOn = false;
  return collect(socket, {
    maxBytes: MAX_HEAD_BYTES + MAX_BODY_BYTES,
    deadlineMs,
    waitForShare,
    patienceMs(text) {
      if (isWhole?.(text)) return 0;
      const message = splitMessage(text);
      const wantsGoAhead = message.hasBlankLine && message.framing === "short" && headerOf(message, "expect");
      if (wantsGoAhead && !wasToldToGoOn && !isTooLarge(message)) {
        wasToldToGoOn = true;
        socket.write("HTTP/1.1 100 Continue\r\n\r\n");
      }
      return patienceFor(message, /\n| HTTP\/1\.\d/.test(text));
    },
  });
}

export function isTooLarge(message: LooseMessage): boolean {
  return message.body.length > MAX_BODY_BYTES || Number(headerOf(message, "content-length")) > MAX_BODY_BYTES;
}

function patienceFor(message: LooseMessage, hasWholeLine: boolean): number {
  const { hasBlankLine, framing, body, startLine } = message;
  const hasShot = findShot(message).ok;
  // The first row that applies decides.
  const rows: [applies: boolean, patienceMs: number][] = [
    [hasBlankLine && isTooLarge(message), 0],
    // It declares more than it has sent: a slow client, or one that counts wrongly.
    [framing === "short", hasShot && body ? LONG_PAUSE_MS : UNTIL_DEADLINE],
    // It has all that it declares.
    [framing === "whole" && body !== "" && (hasBlankLine || hasShot), 0],
    // The head is over, and it is clear that no body is to follow.
    [hasBlankLine && body === "" && (hasShot || /^(GET|HEAD) |=/.test(startLine)), 0],
    // It declares no length, so only a pause shows that no further digit is coming.
    [hasShot, hasWholeLine ? SHORT_PAUSE_MS : LONG_PAUSE_MS],
    [hasBlankLine, LONG_PAUSE_MS],
  ];
  return rows.find(([applies]) => applies)?.[1] ?? UNTIL_DEADLINE;
}
