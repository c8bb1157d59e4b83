import type { Server } from "node:net";
import { accept, type Result, refuse } from "@battleship/core";
import { isSameMachine, listen } from "@battleship/sockets";
import { makeShotPort } from "../raw/shot-port.ts";
import { TOO_MANY_CONNECTIONS } from "../wire/answer.ts";
import type { HttpContext } from "./context.ts";
import type { HttpSeat } from "./http-seat.ts";
import { positionOf } from "./state.ts";

const NOT_YOURS = refuse("forbidden", "this port takes shots only from the address that took the seat");

/** Listens on the first of these ports that is free. `seatOf` may give nothing until the seat is made. */
export async function openSeatPort(
  context: HttpContext,
  ports: Iterable<number>,
  seatOf: () => HttpSeat | undefined,
): Promise<Result<{ server: Server; port: number }, "no-port">> {
  const { hub, site } = context;
  const server = makeShotPort({
    site,
    requestMs: hub.limits.helloMs,
    checkAddress: (address) => (isSameMachine(address, seatOf()?.seat.address ?? "") ? undefined : NOT_YOURS),
    shoot: (cell, socket, send) => seatOf()?.touch().shoot(cell, socket, send),
    async position() {
      const state = seatOf()?.touch().state();
      await new Promise<void>((resolve) => hub.ledger.whenDurable(resolve));
      return state ? accept(positionOf(state)) : NOT_YOURS;
    },
    onRefusal: ({ code }) => hub.refusals.next({ protocol: "http", code }),
    onError: (err) => hub.log.error({ err }, "a seat port failed"),
  });
  context.connections.guard(server, { name: "http", refusal: TOO_MANY_CONNECTIONS });
  for (const wanted of ports) {
    const port = await listen(server, wanted, context.host, "").catch(() => undefined);
    if (port !== undefined) return accept({ server, port });
  }
  server.close();
  return refuse("no-port", "no seat port is free; try again later, or fire at the seat's URL");
}
