import type { Server as HttpServer, IncomingMessage } from "node:http";
import type { Server, Socket } from "node:net";
import { headOf, type InnerPort } from "@battleship/cluster";
import type { HttpContext } from "@battleship/http";
import { shardOf } from "@battleship/hub";
import { hangUp } from "@battleship/sockets";
import { BYE, type Dispatch, type Served } from "@battleship/tcp";
import type { RequestHandler } from "express";
import { filter, firstValueFrom, of, timeout } from "rxjs";
import { OWNER_WAIT_MS, routeRequests } from "./route-requests.ts";
import { lookUpShard, roomOfGuest } from "./shard-of-request.ts";
import type { SiteMember } from "./site-member.ts";
import { warnOfMismatches } from "./warnings.ts";

/** A CSE 132 client cannot be told to try again, so it waits long enough for a frozen owner to be replaced. */
const TCP_WAIT_MS = 10_000;
/** A gateway says that it is ready once every room has an owner, or after this long. */
const SETTLING_MS = 5000;
/** For this long after the gateway was frozen or lost the database, a connection that closes is not a forfeit. */
const SHAKEN_MS = 3000;

/** What a gateway does, beyond a single gateway's work, when it is one of several. */
export interface Sharing {
  /** This goes before all routes, and passes on each request for a room that another gateway owns. */
  routeRequests(context: HttpContext): RequestHandler;
  /** Says whether this gateway should serve the spectator. If not, the spectator has been passed to the owner. */
  isFeedHere(request: IncomingMessage, head: Buffer): Promise<boolean>;
  /** Decides which gateway serves each CSE 132 client that comes to the port of this room. */
  dispatchFor(portRoom: string): Dispatch;
  /** Whether this connection closed because a gateway failed, and not because its client left. */
  wasCutOff(socket: Socket): Promise<boolean> | undefined;
  /** Whether another gateway has just failed, so that players who came through it may be stuck. */
  hasRecentFailure(): Promise<boolean>;
  /** Closes every connection that is being passed to another gateway. A request that was waiting there gets 503. */
  stopPassing(): void;
  /** How many CSE 132 connections go through this gateway to another. */
  passing(): number;
  /** Takes a share of the rooms, and from then on gives the connections that other gateways pass here to these servers. */
  begin(http: HttpServer, tcpFor: (portRoom: string) => Server): Promise<void>;
  /** Resolves with the error if the gateway can be part of the site no longer. */
  readonly failure: Promise<unknown>;
}

/** Wires a gateway's listeners to the other gateways of its site. */
export function makeSharing(self: SiteMember & { readonly innerPort: InnerPort }): Sharing {
  const { membership, keeper, peers, control, innerPort } = self;
  const { hub } = control;
  /** The CSE 132 clients that are served here and came through another gateway. */
  const guests = new Map<Socket, Served>();
  let fail = (_error: unknown): void => {};

  // A draining gateway can exit only when no connection goes through it. So clients that came through one are told to
  // connect again, unless that would cost them a match.
  keeper.surveys.subscribe(() => {
    for (const [socket, served] of guests) {
      if (keeper.overview.members.get(peers.passerOf(socket)?.id ?? 0)?.isDraining && !served.isAtRisk) served.moved();
    }
  });

  async function routeTcp(portRoom: string, ...[socket, destination, serve]: Parameters<Dispatch>): Promise<void> {
    async function serveHere(): Promise<void> {
      // An entrant who starts again forfeits its live match, unless a failed gateway cut it off. Find that out first.
      if (hub.tournaments.isCode(destination.name)) await peers.callRoll();
      if (socket.destroyed) return;
      const served = serve();
      if (peers.passerOf(socket))
        guests.set(
          socket.once("close", () => guests.delete(socket)),
          served,
        );
    }
    if (peers.passerOf(socket)) return serveHere();
    const shard = shardOf(await roomOfGuest(hub, destination));
    const reached = await peers.reach(shard, TCP_WAIT_MS, (owner) => peers.passTcp(socket, owner, shard, portRoom));
    if (reached === "nobody") hangUp(socket, BYE);
    else if (reached === "here") await serveHere();
  }

  /** If the room has no owner, the spectator is served here, where the feed refuses it with the cause. */
  async function isFeedHere(request: IncomingMessage, head: Buffer): Promise<boolean> {
    const { socket } = request;
    socket.on("error", socket.destroy);
    const shard = peers.passerOf(socket) ? undefined : await lookUpShard({ hub, journal: membership.journal }, request);
    if (shard === undefined) return true;
    const bytes = Buffer.concat([headOf(request), head]);
    return (
      (await peers.reach(shard, OWNER_WAIT_MS, (owner) => peers.passFeed(socket, owner, shard, bytes))) !== "passed"
    );
  }

  return {
    routeRequests: (context) => routeRequests(self, context),
    isFeedHere,
    dispatchFor: (portRoom) => (socket, destination, serve) => {
      routeTcp(portRoom, socket, destination, serve).catch((err) => {
        hub.log.error({ err }, "a TCP connection could not be passed on");
        hangUp(socket, BYE);
      });
    },
    // While this gateway was frozen or away, a balancer or another gateway may have closed its connections to it.
    wasCutOff: (socket) =>
      membership.session.hasLapsedWithin(SHAKEN_MS) ? Promise.resolve(true) : peers.wasCutOff(socket),
    hasRecentFailure: () => peers.callRoll(),
    stopPassing: () => innerPort.close(),
    passing: () => peers.passing,
    failure: new Promise((resolve) => {
      fail = resolve;
    }),
    async begin(http, tcpFor) {
      innerPort.admit(membership.session.id, membership.secret, (socket, opening) =>
        peers.receive(socket, opening, (arrived, kind, portRoom = "") =>
          (kind === "http" ? http : tcpFor(portRoom)).emit("connection", arrived),
        ),
      );
      keeper.run().catch(fail);
      const isSettled = (): boolean =>
        keeper.overview.isSettled && control.holdings.size === membership.session.held.size;
      await firstValueFrom(
        keeper.surveys.pipe(filter(isSettled), timeout({ first: SETTLING_MS, with: () => of(undefined) })),
      );
      warnOfMismatches(self);
      keeper.moves.subscribe(({ what, shards }) =>
        hub.log.info({ shards, held: control.holdings.size }, `${what} shards`),
      );
    },
  };
}
