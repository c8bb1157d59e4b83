import { once } from "node:events";
import { connect, type Socket } from "node:net";
import { accept, type Board, type Cell, type Result, refuse } from "@battleship/core";
import { authorityOf, causeOf, Deadline, type Endpoint, hangUp } from "@battleship/sockets";
import { isWhole, type LooseMessage, splitMessage } from "../wire/message.ts";
import { type FiredShot, type Reply, readReply } from "../wire/reply.ts";
import { makeRequest, type ShapeName, shapeShot } from "../wire/shapes.ts";
import { type Collected, type Collecting, collect } from "./collect.ts";

const MAX_REPLY_BYTES = 64 * 1024;
const CONNECT_MS = 10_000;
/** This much silence ends the reply of a server that declares no length, or a wrong one, and does not close. */
const PAUSE_MS = 1000;

export interface Call {
  readonly server: Endpoint;
  readonly deadlineMs: number;
  readonly waitForShare?: Collecting["waitForShare"];
}

/** A server's reply to a shot, with the headers that it came with. */
export type ShotReply = Reply & Pick<LooseMessage, "headers">;

/**
 * Fires one shot at a 10×10 server. `target` is what is known of its board so far. It connects only to send the shot,
 * in one write, because an empty or idle connection crashes most students' servers. A refusal means that nothing was
 * sent.
 */
export async function fireAt(
  { server, deadlineMs, waitForShare }: Call,
  shape: ShapeName,
  cell: Cell,
  target: Board,
): Promise<Result<ShotReply, "unreachable">> {
  const connected = await connectTo(server);
  if (!connected.ok) return connected;
  const socket = connected.value;
  const shot = { cell, hitsLeft: target.hitsLeft };
  socket.on("error", socket.destroy).write(makeRequest(shapeShot(shape, cell), authorityOf(server)));
  const patienceMs = (text: string): number => patienceAfter(text, shot);
  const collected = await collect(socket, { maxBytes: MAX_REPLY_BYTES, deadlineMs, waitForShare, patienceMs });
  hangUp(socket.unref());
  return accept({ ...replyOf(collected, shot, deadlineMs), headers: splitMessage(collected.text).headers });
}

async function connectTo(server: Endpoint): Promise<Result<Socket, "unreachable">> {
  const socket = connect({ ...server, noDelay: true });
  const slow = new Deadline(CONNECT_MS, () => socket.destroy(Object.assign(new Error(), { code: "ETIMEDOUT" })));
  try {
    await once(socket, "connect");
    return accept(socket);
  } catch (error) {
    return refuse("unreachable", causeOf(error));
  } finally {
    slow.stop();
  }
}

/** How long to wait for more of a reply. It ends at once only if it is both complete and understood. */
function patienceAfter(text: string, shot: FiredShot): number {
  const isComplete = isWhole(splitMessage(text));
  const isUnderstood = ["result", "refusal"].includes(readReply(text, shot).kind);
  if (isComplete && isUnderstood) return 0;
  return isComplete || isUnderstood ? PAUSE_MS : Number.POSITIVE_INFINITY;
}

function replyOf({ text, end }: Collected, shot: FiredShot, deadlineMs: number): Reply {
  if (end === "too-large") return { kind: "unreadable", cause: `it is longer than ${MAX_REPLY_BYTES / 1024} KiB` };
  const reply = readReply(text, shot);
  const isLate = end === "deadline" && reply.kind === "silence";
  return isLate ? { kind: "unreadable", cause: `none came within ${deadlineMs / 1000} s`, isLate } : reply;
}
