import { once } from "node:events";
import { connect } from "node:net";
import { accept, type Board, type Cell, type Result, refuse } from "@battleship/core";
import { authorityOf, causeOf, Deadline, type Endpoint, hangUp } from "@battleship/sockets";
import { splitMessage } from "../wire/message.ts";
import { type FiredShot, type Reply, readReply } from "../wire/reply.ts";
import { makeRequest, type PlainRequest, type ShapeName, shapeShot } from "../wire/shapes.ts";
import { type Collected, type Collecting, collect } from "./collect.ts";

export const MAX_REPLY_BYTES = 64 * 1024;
const CONNECT_MS = 10_000;
/** For a server that declares no length, or a wrong one, and does not close either. */
const PAUSE_MS = 1000;

export interface Call {
  readonly server: Endpoint;
  readonly deadlineMs: number;
  readonly waitForShare?: Collecting["waitForShare"];
}

/**
 * Sends one request in one write and reads the reply, since a probe or an idle connection stops most
 * students' servers. A refusal means that nothing was sent.
 */
export async function exchange(
  { server, deadlineMs, waitForShare }: Call,
  request: PlainRequest,
  isUnderstood: (text: string) => boolean,
  maxBytes = MAX_REPLY_BYTES,
): Promise<Result<Collected, "unreachable">> {
  const socket = connect({ ...server, noDelay: true });
  const slow = new Deadline(CONNECT_MS, () => socket.destroy(Object.assign(new Error(), { code: "ETIMEDOUT" })));
  try {
    await once(socket, "connect");
  } catch (error) {
    return refuse("unreachable", causeOf(error));
  } finally {
    slow.stop();
  }
  socket.on("error", socket.destroy).write(makeRequest(request, authorityOf(server)));
  const reply = await collect(socket, {
    maxBytes,
    deadlineMs,
    waitForShare,
    patienceMs(text) {
      const { framing, hasBlankLine } = splitMessage(text);
      const isWhole = framing === "whole" && hasBlankLine;
      if (!isUnderstood(text)) return isWhole ? PAUSE_MS : Number.POSITIVE_INFINITY;
      return isWhole ? 0 : PAUSE_MS;
    },
  });
  hangUp(socket.unref());
  return accept(reply);
}

/** Fires one shot at a 10×10 server. `target` is what is known of its board so far. */
export async function fireAt(
  call: Call,
  shape: ShapeName,
  cell: Cell,
  target: Board,
): Promise<Result<Reply, "unreachable">> {
  const shot = { cell, hitsLeft: target.hitsLeft };
  const isUnderstood = (text: string): boolean => ["result", "refusal"].includes(readReply(text, shot).kind);
  const exchanged = await exchange(call, shapeShot(shape, cell), isUnderstood);
  return exchanged.ok ? accept(replyOf(exchanged.value, shot, call.deadlineMs)) : exchanged;
}

export function replyOf({ text, end }: Collected, shot: FiredShot, deadlineMs: number): Reply {
  if (end === "too-large") return { kind: "unreadable", cause: `it is longer than ${MAX_REPLY_BYTES / 1024} KiB` };
  const reply = readReply(text, shot);
  const isLate = end === "deadline" && reply.kind === "silence";
  return isLate ? { kind: "unreadable", cause: `none came within ${deadlineMs / 1000} s`, isLate } : reply;
}
