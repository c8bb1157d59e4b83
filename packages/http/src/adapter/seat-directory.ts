import { parseOwnBoard } from "@battleship/boards";
import { accept, CLASSIC, type Fleet, isClassic, randomFleet, refuse } from "@battleship/core";
import {
  hashSecret,
  makeSecret,
  PUBLIC_ROOM,
  type Seat,
  type SeatRequest,
  secretRandom,
  tournamentRoom,
} from "@battleship/hub";
import type { Request } from "express";
import type { SeatOptions } from "../contract.ts";
import type { HttpRefusal } from "../wire/answer.ts";
import type { Found, HttpContext } from "./context.ts";
import { readFinishedSeat } from "./finished-seat.ts";
import { HttpSeat, type SeatKeeper } from "./http-seat.ts";
import { identityOf, vetServer } from "./remote-server.ts";
import type { SeatAccess, SeatNotes } from "./seat-access.ts";
import { SeatPorts } from "./seat-ports.ts";
import { makeToken } from "./seat-token.ts";

const DEFAULT_NAME = "HTTP player";
const NOT_CLASSIC = refuse(
  "not-classic",
  "that room has its own rules, and the 10×10 protocol plays only the classic ones",
);
const NO_SERVER_IN_TOURNAMENTS = refuse(
  "bad-request",
  "in a tournament the gateway holds every fleet, so server is refused; `battleship run` sends yours a copy of each shot",
);
const NO_SEAT_PORTS = refuse(
  "bad-request",
  "a site of several gateways opens no seat ports; `battleship join`, without --json, opens one on your own machine",
);
/** The causes of this many seats that were taken away are remembered, to tell their owners. */
const MOST_CAUSES = 10_000;
const ADDRESS_HIDDEN = refuse(
  "forbidden",
  "a proxy hides your address, so a port cannot know you; the gateway needs --trust-proxy",
);

/** Gives out HTTP seats and finds them again, also after a restart. */
export class SeatDirectory implements SeatKeeper {
  readonly #context: HttpContext;
  readonly #ports: SeatPorts;
  /** The seats that are waiting or playing with a server of their own. */
  readonly #byServer = new Map<string, HttpSeat>();
  /** The seats whose tokens this process has given out. Finding one here spares each shot a hash. */
  readonly #byToken = new Map<string, HttpSeat>();
  /** Why seats were taken away, by id, oldest first. */
  readonly #causes = new Map<string, string>();
  #reopening: Promise<void>[] = [];
  #walkUp: HttpSeat | undefined;

  constructor(context: HttpContext) {
    this.#context = context;
    this.#ports = new SeatPorts(context, ({ seat }, sender) => this.open(seat.id ?? "", sender));
    context.hub.unclaimedSeats.subscribe((seat) => seat.protocol === "http" && this.#claim(seat));
  }

  /** The id of the one seat that `/` acts as. */
  get walkUpId(): string | undefined {
    return this.#walkUp?.seat.id;
  }

  /** The seat that this token opens, if this process gave the token out and the seat is still in use here. */
  inUse(token: string): HttpSeat | undefined {
    const seat = this.#byToken.get(token);
    return seat && !seat.isFinished && seat.seat.isInUse ? seat.touch() : undefined;
  }

  /** Finds a seat by its id: in memory, or in the journal once its match is over. `sender` is who asks. */
  async open(id: string, sender: string): Promise<Found<SeatAccess>> {
    const seat = this.#context.hub.seat(id)?.occupant;
    if (seat instanceof HttpSeat && !seat.touch().isFinished) return accept(seat);
    const found = await readFinishedSeat(this.#context, id, sender);
    // The cause of a seat that has just been taken away is known only after a commit, which that reading waited for.
    const cause = this.#causes.get(id);
    return cause === undefined ? found : refuse("not-found", `this seat is gone: ${cause}`);
  }

  async take(request: Request, options: SeatOptions): Promise<Found<{ seat: HttpSeat; token: string }>> {
    const { hub, network } = this.#context;
    const { site } = network;
    const { name, room, vs, group, reply } = options;
    const entry = options.entry ?? (name !== undefined && hub.tournaments.isCode(name) ? name : undefined);
    if (entry !== undefined && options.server) return NO_SERVER_IN_TOURNAMENTS;
    const entrant = entry === undefined ? undefined : await hub.tournaments.entry(entry);
    if (entrant && !entrant.ok) return entrant;
    if (options.port && this.#context.isShared) return NO_SEAT_PORTS;
    const server = options.server && (await vetServer(this.#context, request, options.server));
    if (server && !server.ok) return server;
    const board = options.board === undefined ? undefined : parseOwnBoard(options.board);
    if (board && !board.ok) return board;
    if (options.port && site.addressOf(request) === undefined) return ADDRESS_HIDDEN;

    const token = makeToken(
      entrant ? tournamentRoom(entrant.value.tournament) : (room ?? PUBLIC_ROOM),
      this.#context.isShared,
    );
    const notes: SeatNotes = { server: server?.value, reply, isAttended: entry !== undefined || options.attended };
    const id = hashSecret(token);
    const seat = this.#sit({ id, name, room, vs, group, entry, address: site.senderOf(request), notes });
    if (!seat.ok) return seat;
    this.#byToken.set(token, seat.value);
    seat.value.token = token;
    const refusal = (options.port ? await this.#givePort(seat.value) : undefined) ?? this.#claimServer(seat.value);
    if (refusal) {
      seat.value.giveUp();
      return refusal;
    }
    place(seat.value, server ? null : board?.value.fleet);
    return accept({ seat: seat.value, token });
  }

  takeWalkUp(address: string): Found<HttpSeat> {
    const port = this.#ports.portInPlay;
    if (port !== undefined) return refuse("use-seat-port", `a seat is in play on port ${port}; fire at that port`);
    const seat = this.#sit({ id: hashSecret(makeSecret()), address, notes: { isWalkUp: true } });
    if (!seat.ok) return seat;
    this.#walkUp = seat.value;
    place(seat.value);
    return seat;
  }

  /** Resolves when the seats that the hub has recovered have their ports again. */
  async portsReopened(): Promise<void> {
    await Promise.all(this.#reopening.splice(0));
  }

  matchResumed(seat: HttpSeat): void {
    this.#claimServer(seat);
  }

  matchEnded(seat: HttpSeat): void {
    this.#releaseServer(seat);
    this.#ports.matchEnded(seat);
  }

  seatGone(seat: HttpSeat, cause: string | undefined): void {
    this.#releaseServer(seat);
    this.#ports.close(seat);
    this.#byToken.delete(seat.token ?? "");
    if (cause !== undefined) this.#keepCause(seat.seat.id ?? "", cause);
    if (this.#walkUp === seat) this.#walkUp = undefined;
  }

  #keepCause(id: string, cause: string): void {
    const [oldest = ""] = this.#causes.set(id, cause).keys();
    if (this.#causes.size > MOST_CAUSES) this.#causes.delete(oldest);
  }

  #sit({ name = DEFAULT_NAME, room = PUBLIC_ROOM, ...rest }: Partial<SeatRequest>): Found<HttpSeat> {
    const { hub } = this.#context;
    if (rest.entry === undefined && !isClassic(hub.rulesOf(room))) return NOT_CLASSIC;
    const seat = hub.sit({ name, room, protocol: "http", ...rest });
    return seat.ok ? accept(new HttpSeat(this.#context, this, seat.value)) : seat;
  }

  async #givePort(seat: HttpSeat): Promise<HttpRefusal | undefined> {
    const port = await this.#ports.open(seat);
    if (!port.ok) return port;
    seat.seat.keepNotes({ ...seat.notes, port: port.value });
    return undefined;
  }

  /** One server holds one board. If two matches fired on it, its honest answers would look like a foul in both. */
  #claimServer(seat: HttpSeat): HttpRefusal | undefined {
    const { server } = seat.notes;
    if (!server) return undefined;
    const other = this.#byServer.get(identityOf(server));
    if (other?.seat.hasMatch) {
      const mend = "finish or resign that match first, or start a second server on another port";
      return refuse("server-in-use", `the server on port ${server.port} holds the board of a live match; ${mend}`);
    }
    other?.giveUp();
    this.#byServer.set(identityOf(server), seat);
    return undefined;
  }

  #releaseServer(seat: HttpSeat): void {
    const identity = seat.notes.server && identityOf(seat.notes.server);
    if (identity && this.#byServer.get(identity) === seat) this.#byServer.delete(identity);
  }

  /** Takes up a seat from before a restart, unless the gateway's new settings leave it no way to play. */
  #claim(recovered: Seat): void {
    const seat = new HttpSeat(this.#context, this, recovered);
    const { port, isWalkUp } = seat.notes;
    const isCutOff = (isWalkUp && !this.#context.hasWalkUp) || !isClassic(recovered.rules);
    const hasLostPort = port !== undefined && this.#context.isShared;
    if (isCutOff || hasLostPort)
      recovered.abort(`The gateway restarted with settings under which ${recovered.name} cannot play.`);
    if (isCutOff || (!recovered.hasMatch && (hasLostPort || this.#claimServer(seat)))) {
      seat.giveUp();
      return;
    }
    if (isWalkUp) this.#walkUp = seat;
    if (hasLostPort) seat.losePort();
    else if (port) this.#reopening.push(this.#ports.reopen(seat, port));
    seat.beginWaiting();
  }
}

function place(seat: HttpSeat, fleet: Fleet | null = randomFleet(CLASSIC, secretRandom)): void {
  seat.seat.place(fleet);
  seat.beginWaiting();
}
