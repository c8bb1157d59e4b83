import { setTimeout as sleep } from "node:timers/promises";
import { accept, type Board, type Cell, refuse } from "@battleship/core";
import { fireAt } from "@battleship/http/raw";
import { type Reply, SHAPE_NAMES, type ShapeName } from "@battleship/http/wire";
import { authorityOf, type Endpoint } from "@battleship/sockets";
import { transposed } from "../dialect/request-form.ts";
import type { CopyOptions, Heard } from "./shot-copies.ts";

const REPLY_MS = 10_000;
const RETRY_MS = 250;

/** A server that its owner has started by hand. */
export interface HandStarted {
  readonly server: Endpoint;
  /** Without it, the shapes are tried in turn until one works. */
  readonly fire?: ShapeName | undefined;
  readonly isSwapped?: boolean | undefined;
  /** Told when the server cannot be reached. The copies then wait for it, in order. */
  onAway(sentence: string): void;
}

/** Gives the function that sends this server its copies of the shots. */
export function deliveryTo({ server, fire, isSwapped, onAway }: HandStarted): CopyOptions["deliver"] {
  let shapes: readonly ShapeName[] = fire ? [fire] : SHAPE_NAMES;

  async function call(shape: ShapeName, cell: Cell, before: Board): Promise<Reply> {
    for (let isFirstTry = true; ; isFirstTry = false) {
      const called = await fireAt({ server, deadlineMs: REPLY_MS }, shape, cell, before);
      if (called.ok) return called.value;
      const mend =
        shape === shapes[0]
          ? "once you start it"
          : "once you start it again. If a request stopped it, name its shape with --fire";
      if (isFirstTry)
        onAway(
          `Cannot reach your server at ${authorityOf(server)}: ${called.message}. Play goes on, and it gets its copies ${mend}.`,
        );
      await sleep(RETRY_MS, undefined, { ref: false });
    }
  }

  return async (cell, before) => {
    let reply: Reply = { kind: "silence" };
    for (const shape of shapes) {
      reply = await call(shape, isSwapped ? transposed(cell) : cell, before);
      if (reply.kind === "silence" || (reply.kind === "refusal" && reply.status !== 410)) continue;
      // After any other reply the shot may have landed, and then it is never sent again.
      if (reply.kind === "result") shapes = [shape];
      break;
    }
    return heardIn(reply);
  };
}

function heardIn(reply: Reply): Heard {
  if (reply.kind === "result") return accept(reply.outcome);
  if (reply.kind === "unreadable") return refuse("unreadable", `its reply could not be read, as ${reply.cause}`);
  if (reply.kind === "silence") return refuse("refused", "it closed with no reply");
  return refuse(
    "refused",
    `it answered ${reply.status}${reply.status === 410 ? ", so its board has been played on" : ""}`,
  );
}
