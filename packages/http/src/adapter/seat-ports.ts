import type { Server } from "node:net";
import { accept, refuse } from "@battleship/core";
import { isSameMachine, listen, peerAddress } from "@battleship/sockets";
import { makeShotPort } from "../raw/shot-port.ts";
import { refusalAnswer, TOO_MANY_CONNECTIONS } from "../wire/answer.ts";
import type { Found, HttpContext } from "./context.ts";
import type { HttpSeat } from "./http-seat.ts";
import type { SeatAccess } from "./seat-access.ts";
import { positionOf } from "./state.ts";

const NOT_YOURS = refuse("forbidden", "this port takes shots only from the address that took the seat");
const NO_PORT = refuse("no-port", "no seat port is free; try again later, or fire at the seat's URL");

/** Gives a request its way into a seat. */
export type OpenSeat = (seat: HttpSeat, sender: string) => Promise<Found<SeatAccess>>;

/** The ports that seats have for themselves. One whose match is over stays open until a newer seat needs it. */
export class SeatPorts {
  readonly #context: HttpContext;
  readonly #openSeat: OpenSeat;
  readonly #listeners = new Map<HttpSeat, { readonly port: number; readonly server: Server }>();
  readonly #inUse = new Set<number>();
  /** The seats whose matches are over, oldest first. */
  readonly #spare = new Set<HttpSeat>();

  constructor(context: HttpContext, openSeat: OpenSeat) {
    this.#context = context;
    this.#openSeat = openSeat;
  }

  /** The port of some seat that is waiting or playing, if there is one. */
  get portInPlay(): number | undefined {
    return [...this.#listeners].find(([seat]) => !seat.isOver)?.[1].port;
  }

  async open(seat: HttpSeat): Promise<Found<number>> {
    const { address = "" } = seat.seat;
    const { hub, network } = this.#context;
    const isOwn = (other: HttpSeat): boolean => other.seat.address === address;
    const takeBackOwn = (): boolean => this.#takeBack([...this.#spare].find(isOwn));
    const owned = network.site.isLimited(address) ? [...this.#listeners.keys()].filter(isOwn).length : 0;
    if (owned >= hub.limits.seatsAnAddress) takeBackOwn();
    do {
      const port = await this.#listen(seat, this.#freePorts());
      if (port !== undefined) return accept(port);
    } while (takeBackOwn() || this.#takeBackOldest());
    return NO_PORT;
  }

  /** For a seat that had this port before a restart. */
  async reopen(seat: HttpSeat, port: number): Promise<void> {
    if ((await this.#listen(seat, [port])) === undefined) {
      seat.portTrouble = `Port ${port} was taken while the gateway was down. Fire at the seat's URL.`;
    } else if (seat.isOver) {
      this.matchEnded(seat);
    }
  }

  matchEnded(seat: HttpSeat): void {
    if (this.#listeners.has(seat)) this.#spare.add(seat);
    if (this.#spare.size > this.#context.hub.limits.finishedSeatPorts) this.#takeBackOldest();
  }

  close(seat: HttpSeat): void {
    const listener = this.#listeners.get(seat);
    if (!listener) return;
    listener.server.close();
    this.#listeners.delete(seat);
    this.#inUse.delete(listener.port);
    this.#spare.delete(seat);
  }

  #takeBackOldest(): boolean {
    const [oldest] = this.#spare;
    return this.#takeBack(oldest);
  }

  #takeBack(seat: HttpSeat | undefined): boolean {
    if (!seat) return false;
    this.close(seat);
    seat.losePort();
    return true;
  }

  *#freePorts(): Iterable<number> {
    const { from, to } = this.#context.seatPorts ?? { from: 0, to: 0 };
    for (let port = from; port <= to; port++) if (!this.#inUse.has(port)) yield port;
  }

  /** Listens on the first of these ports that the system gives. */
  async #listen(seat: HttpSeat, ports: Iterable<number>): Promise<number | undefined> {
    const server = this.#makeServer(seat);
    this.#context.network.connections.guard(server, { protocol: "http", refusal: TOO_MANY_CONNECTIONS });
    for (const wanted of ports) {
      const port = await listen(server, wanted, this.#context.host, "").catch(() => undefined);
      if (port === undefined) continue;
      this.#listeners.set(seat, { port, server });
      this.#inUse.add(port);
      return port;
    }
    server.close();
    return undefined;
  }

  #makeServer(seat: HttpSeat): Server {
    const { hub, network } = this.#context;
    const onError = (err: unknown): void => hub.log.error({ err }, "a seat port failed");
    return makeShotPort({
      site: network.site,
      requestMs: hub.limits.helloMs,
      checkAddress: (address) => (isSameMachine(address, seat.seat.address ?? "") ? undefined : NOT_YOURS),
      shoot: (cell, socket, send) => {
        this.#openSeat(seat, peerAddress(socket))
          .then((found) => (found.ok ? found.value.shoot(cell, socket, send) : send(refusalAnswer(found))))
          .catch((error) => onError(error) ?? socket.destroy());
      },
      position: async (socket) => {
        const found = await this.#openSeat(seat, peerAddress(socket));
        return found.ok ? accept(positionOf(await found.value.state(peerAddress(socket)))) : found;
      },
      waitForShare: (address) => network.queue.turn(address, "large"),
      onRefusal: ({ code }) => hub.countRefusal("http", code),
      onError,
    });
  }
}
