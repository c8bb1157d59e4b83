import type { Server } from "node:net";
import { parseOwnBoard } from "@battleship/boards";
import { accept, CLASSIC, type Fleet, isClassic, type Result, randomFleet, refuse } from "@battleship/core";
import { hashSecret, makeSecret, PUBLIC_ROOM, recallSeat, type Seat, secretRandom } from "@battleship/hub";
import { peerAddress } from "@battleship/sockets";
import type { Request } from "express";
import type { SeatOptions } from "../contract.ts";
import type { HttpRefusal } from "../wire/answer.ts";
import type { HttpContext } from "./context.ts";
import { HttpSeat, type SeatNotes } from "./http-seat.ts";
import { vetServer } from "./remote-board.ts";
import { openSeatPort } from "./seat-port.ts";

export type Found<Value> = Result<Value, HttpRefusal["code"]>;

const DEFAULT_NAME = "HTTP player";

/** Gives out HTTP seats and finds them again, also after a restart. */
export class SeatDesk {
  /** The one seat that `/` acts as. */
  walkUp: HttpSeat | undefined;
  readonly #context: HttpContext;
  readonly #byPort = new Map<number, HttpSeat>();

  constructor(context: HttpContext) {
    this.#context = context;
    context.hub.unattended.subscribe((seat) => seat.protocol === "http" && this.#attend(seat));
  }

  find(token: string): Found<HttpSeat> {
    const { hub } = this.#context;
    const id = hashSecret(token);
    const occupant = hub.seats.get(id)?.occupant;
    if (occupant instanceof HttpSeat) return accept(occupant.touch());
    const finished = recallSeat(hub, id);
    if (finished?.protocol === "http") return accept(new HttpSeat(this.#context, finished));
    return refuse("not-found", "there is no such seat: it was given up or left idle. Take one with POST /api/seats");
  }

  async take(request: Request, options: SeatOptions): Promise<Found<{ seat: HttpSeat; token: string }>> {
    const { site } = this.#context;
    const server = options.server && vetServer(this.#context, request, options.server);
    if (server && !server.ok) return server;
    const board = options.board === undefined ? undefined : parseOwnBoard(options.board);
    if (board && !board.ok) return board;
    const address = site.addressOf(request);
    if (options.port && address === undefined) {
      return refuse(
        "forbidden",
        "a proxy hides your address, so a port cannot know you; the gateway needs --trust-proxy",
      );
    }

    let seat: Found<HttpSeat> | undefined;
    const door = options.port
      ? await openSeatPort(this.#context, this.#freePorts(), () => (seat?.ok ? seat.value : undefined))
      : undefined;
    if (door && !door.ok) return door;
    const token = makeSecret();
    const notes = { port: door?.value.port, server: server?.value, reply: options.reply };
    const fleet = server ? null : board?.value.fleet;
    seat = this.#sit(
      { ...options, token, address: address ?? peerAddress(request.socket) },
      notes,
      fleet,
      door?.value.server,
    );
    if (!seat.ok) door?.value.server.close();
    return seat.ok ? accept({ seat: seat.value, token }) : seat;
  }

  takeWalkUp(request: Request): Found<HttpSeat> {
    for (const [port, { seat }] of this.#byPort) {
      if (!seat.table?.view.ended)
        return refuse("use-seat-port", `a seat is in play on port ${port}; fire at that port`);
    }
    return this.#sit({ token: makeSecret(), address: peerAddress(request.socket) }, { isWalkUp: true });
  }

  /** Call it once the hub has recovered. */
  async reopenPorts(): Promise<void> {
    for (const [port, seat] of this.#byPort) {
      const door = await openSeatPort(this.#context, [port], () => seat);
      if (!door.ok) seat.portTrouble = `Port ${port} was taken while the gateway was down. Fire at the seat's URL.`;
      else if (this.#byPort.has(port)) seat.listener = door.value.server;
      else door.value.server.close();
    }
  }

  #sit(
    { name = DEFAULT_NAME, room = PUBLIC_ROOM, vs, token, address }: SeatOptions & { token: string; address: string },
    notes: SeatNotes,
    fleet: Fleet | null = randomFleet(CLASSIC, secretRandom),
    listener?: Server,
  ): Found<HttpSeat> {
    const { hub } = this.#context;
    if (!isClassic(hub.rulesOf(room))) {
      return refuse("not-classic", "that room has its own rules, and the 10×10 protocol plays only the classic ones");
    }
    const seat = hub.sit({ id: hashSecret(token), protocol: "http", name, room, vs, address, notes });
    if (!seat.ok) return seat;
    const attended = this.#attend(seat.value);
    attended.listener = listener;
    seat.value.place(fleet);
    return accept(attended);
  }

  #attend(seat: Seat): HttpSeat {
    const attended = new HttpSeat(this.#context, seat);
    const { port, isWalkUp } = attended.notes;
    if (port) this.#byPort.set(port, attended);
    if (isWalkUp) this.walkUp = attended;
    attended.attend(() => {
      if (port && this.#byPort.get(port) === attended) this.#byPort.delete(port);
      if (this.walkUp === attended) this.walkUp = undefined;
    });
    // The gateway may have been restarted with settings under which nobody can reach this seat.
    if (isWalkUp && !this.#context.hasWalkUp) attended.giveUp();
    return attended;
  }

  *#freePorts(): Iterable<number> {
    const { from, to } = this.#context.seatPorts ?? { from: 0, to: 0 };
    for (let port = from; port <= to; port++) if (!this.#byPort.has(port)) yield port;
  }
}
