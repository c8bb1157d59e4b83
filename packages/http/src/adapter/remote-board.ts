import { setTimeout as sleep } from "node:timers/promises";
import { type AimedEvent, accept, type Result, refuse, targetOf } from "@battleship/core";
import type { Seat, Table } from "@battleship/hub";
import { isLoopback } from "@battleship/sockets";
import type { Request } from "express";
import type { SeatOptions } from "../contract.ts";
import { fireAt } from "../raw/call.ts";
import type { HttpRefusal } from "../wire/answer.ts";
import type { Reply } from "../wire/reply.ts";
import { SHAPE_NAMES, type ShapeName } from "../wire/shapes.ts";
import type { HttpContext } from "./context.ts";

/** A player's own server. `fire` is the shape that was named, or the one that has worked. */
export interface RemoteServer {
  readonly host: string;
  readonly port: number;
  fire?: ShapeName | undefined;
}

const FIRST_RETRY_MS = 50;
const LONGEST_RETRY_MS = 1000;

/** Decides whom the gateway may be made to call. */
export function vetServer(
  context: HttpContext,
  request: Request,
  { host: named, port, fire }: NonNullable<SeatOptions["server"]>,
): Result<RemoteServer, HttpRefusal["code"]> {
  const { site } = context;
  if (named !== undefined && !context.isAdmin(request)) {
    return refuse(
      "forbidden",
      "server.host needs the admin token; without it the gateway calls the address that joins",
    );
  }
  const host = named ?? site.addressOf(request);
  if (host === undefined) {
    return refuse(
      "forbidden",
      "a proxy hides your address, so your server cannot be called; the gateway needs --trust-proxy",
    );
  }
  const isHere = isLoopback(host) || host === "localhost";
  if (isHere && site.publicUrl)
    return refuse(
      "forbidden",
      "a gateway with a public URL never calls its own machine; send a board in place of a server",
    );
  if (isHere && named === undefined && !site.isLocal(request)) {
    return refuse("foreign-host", "for a server on the gateway's own machine, join at localhost and through no proxy");
  }
  if (isOwnPort(context, port)) return refuse("forbidden", `port ${port} is one of the gateway's own; choose another`);
  return accept({ host, port, fire });
}

function isOwnPort({ connections, seatPorts }: HttpContext, port: number): boolean {
  return connections.isOwnPort(port) || (seatPorts !== undefined && port >= seatPorts.from && port <= seatPorts.to);
}

/** Fires the opponent's shots at a player's server, and reports to the match what comes back. */
export class RemoteBoard {
  /** Why the server cannot be reached just now. */
  trouble: string | undefined;
  readonly #context: HttpContext;
  readonly #seat: Seat;
  readonly #server: RemoteServer;

  constructor(context: HttpContext, seat: Seat, server: RemoteServer) {
    this.#context = context;
    this.#seat = seat;
    this.#server = server;
  }

  async take(table: Table, shot: AimedEvent): Promise<void> {
    const isFirst = targetOf(table.view, shot.player).shots.length === 0;
    const { fire } = this.#server;
    let reply: Reply | undefined;
    for (const shape of fire ? [fire] : SHAPE_NAMES) {
      reply = await this.#deliver(table, shot, shape, reply);
      if (!reply || table.view.aimed !== shot) return;
      if (reply.kind === "result") {
        this.#server.fire = shape;
        if (!fire) this.#seat.save();
        table.run({ type: "report", claim: reply.outcome });
        return;
      }
      // After any other reply the shot may have landed, and then it is never sent again.
      if (reply.kind !== "silence" && (reply.kind !== "refusal" || reply.status === 410)) break;
    }
    const detail = explainFailure(reply, isFirst, fire === undefined);
    if (isFirst) table.abort(detail);
    else this.#seat.forfeit("foul", detail);
  }

  /** Keeps trying until the server takes a connection, or gives nothing once the shot no longer matters. */
  async #deliver(table: Table, shot: AimedEvent, shape: ShapeName, before?: Reply): Promise<Reply | undefined> {
    const { host, port } = this.#server;
    const deadlineMs = this.#context.hub.limits.remoteReplyMs;
    const target = targetOf(table.view, shot.player);
    for (let tries = 0; table.view.aimed === shot; tries++) {
      // Students' servers listen on IPv4, whichever loopback address their client joined from.
      const server = { host: host === "::1" && tries % 2 === 0 ? "127.0.0.1" : host, port };
      const called = isOwnPort(this.#context, port)
        ? refuse("unreachable", "the gateway itself now has that port")
        : await fireAt({ server, deadlineMs }, shape, shot, target);
      if (called.ok) {
        this.trouble = undefined;
        return called.value;
      }
      const mend = before
        ? "It stopped at a request that it could not read: start it again, or join again with --fire. `battleship check http-server --run` finds the shape."
        : "Start it, on an address that the gateway can reach.";
      this.trouble = `Cannot reach your server on port ${port}: ${called.message}. ${mend}`;
      await sleep(Math.min(LONGEST_RETRY_MS, FIRST_RETRY_MS * 2 ** tries), undefined, { ref: false });
    }
    return undefined;
  }
}

/** The match's `detail` is public, so it holds nothing of the reply but its status. */
function explainFailure(reply: Reply | undefined, isFirst: boolean, wasSearching: boolean): string {
  const nameShape = "name the request shape with fire (battleship join --fire)";
  if (reply?.kind === "refusal" && reply.status === 410) {
    return "The player's server answered 410 to a new cell. Start it with a fresh board and join again.";
  }
  if (reply?.kind === "unreadable") {
    const mend = isFirst ? `Start it with a fresh board, and ${nameShape}.` : "Try battleship check http-server.";
    return `The reply of the player's server could not be read: ${reply.cause}. ${mend}`;
  }
  if (wasSearching) return `The player's server took none of the request shapes. Check its port, or ${nameShape}.`;
  const did = reply?.kind === "refusal" ? `answered ${reply.status} to a legal shot` : "closed with no reply";
  return `The player's server ${did}. Start it with a fresh board${isFirst ? ", and try another fire" : ""}.`;
}
