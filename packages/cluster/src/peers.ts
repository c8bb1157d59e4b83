import type { Socket } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import type { HubControl } from "@battleship/hub";
import { type Endpoint, hangUp, peek, peerAddress, setPeerAddress } from "@battleship/sockets";
import type { Member } from "@battleship/store/postgres";
import { type InnerPort, type Opening, parseLine } from "./inner-port.ts";
import type { ShardKeeper } from "./keeper.ts";
import { type Forwarded, type ReadRequest, RequestPasser } from "./pass-request.ts";
import { passStream } from "./pass-stream.ts";
import { RollCall } from "./roll-call.ts";

const ASK_MS = 2000;
const RETRY_MS = 50;

type Peer = Pick<Member, "id" | "host" | "port">;

/** Takes a connection that another gateway has passed on, as if its client had made it here. */
export type Arrival = (socket: Socket, kind: "http" | "tcp", portRoom: string | undefined) => void;

/** This gateway's dealings with the others: what it passes to them, and what they pass to it. */
export class Peers {
  readonly #self: Endpoint & { readonly id: number };
  readonly #port: InnerPort;
  readonly #keeper: ShardKeeper;
  readonly #control: HubControl;
  readonly #requests = new RequestPasser();
  /** The connections that were passed here, with who passed each. They stay known after they have closed. */
  readonly #passers = new WeakMap<Socket, Peer>();
  readonly #arrived = new Set<Socket>();
  readonly #cut = new WeakSet<Socket>();
  readonly #rollCall: RollCall;
  /** The CSE 132 connections that go through here. */
  readonly #passing = new Set<Socket>();

  constructor(self: Peer, port: InnerPort, keeper: ShardKeeper, control: HubControl) {
    this.#self = self;
    this.#port = port;
    this.#keeper = keeper;
    this.#control = control;
    this.#rollCall = new RollCall(keeper.overview, self.id, async (member) => (await this.ask(member)) !== undefined);
    keeper.surveys.subscribe(() => this.#dropTheGone());
  }

  get passing(): number {
    return this.#passing.size;
  }

  /** The gateway through which this connection came, if it came through one. */
  passerOf(socket: Socket): Peer | undefined {
    return this.#passers.get(socket);
  }

  receive(socket: Socket, opening: Opening, arrive: Arrival): void {
    if (opening.kind === "ask") return void this.#answer(socket, opening.isFresh);
    const { kind, from, client, portRoom, shard } = opening;
    if (shard !== undefined && !this.#control.holdings.has(shard)) return void socket.destroy();
    if (shard !== undefined) socket.write("+");
    socket.allowHalfOpen = kind === "http";
    setPeerAddress(socket, client);
    this.#passers.set(socket, from);
    this.#arrived.add(socket.once("close", () => this.#arrived.delete(socket)));
    arrive(socket, kind, portRoom);
    socket.resume();
  }

  /**
   * Tries until the shard is held here, `pass` has succeeded with its owner, or the time is up.
   * The tries bridge a hand-over, and the moment in which a lost gateway's shards have no owner.
   */
  async reach(
    shard: number,
    ms: number,
    pass: (owner: Member) => Promise<boolean>,
  ): Promise<"here" | "passed" | "nobody"> {
    for (const until = performance.now() + ms; ; await sleep(RETRY_MS)) {
      if (this.#control.holdings.has(shard)) return "here";
      const owner = this.#keeper.overview.ownerOf(shard);
      if (owner && owner.id !== this.#self.id && (await pass(owner))) return "passed";
      if (performance.now() >= until) return "nobody";
    }
  }

  forward(request: ReadRequest, to: Member): Promise<Forwarded> {
    const dial = (): Socket =>
      this.#port.dial(to, { kind: "http", from: this.#self, client: peerAddress(request.socket) });
    return this.#requests.forward(request, to.id, dial);
  }

  passFeed(client: Socket, to: Member, shard: number, head: Buffer): Promise<boolean> {
    return passStream(
      client,
      this.#port.dial(to, { kind: "http", from: this.#self, client: peerAddress(client), shard }),
      head,
    );
  }

  passTcp(client: Socket, to: Member, shard: number, portRoom: string): Promise<boolean> {
    const inner = this.#port.dial(to, { kind: "tcp", from: this.#self, client: peerAddress(client), shard, portRoom });
    this.#passing.add(inner.once("close", () => this.#passing.delete(inner)));
    return passStream(client, inner);
  }

  /** Whether a connection closed because the gateway in between died. That looks like any close, so it is asked. */
  wasCutOff(socket: Socket): Promise<boolean> | undefined {
    const passer = this.#passers.get(socket);
    return passer && (this.#cut.has(socket) ? Promise.resolve(true) : this.ask(passer).then((epochs) => !epochs));
  }

  /** Closes the connections that came through a gateway that no longer answers. Says whether any has failed recently. */
  async callRoll(): Promise<boolean> {
    const { silent, hasRecentFailure } = await this.#rollCall.call();
    this.#cutArrivals((id) => silent.has(id));
    return hasRecentFailure;
  }

  /** Gives the shards' epochs as that gateway knows them, or nothing if it does not answer. */
  async ask(peer: Peer, isFresh = false): Promise<readonly number[] | undefined> {
    const socket = this.#port.dial(peer, { kind: "ask", isFresh });
    const line = await peek(socket, ASK_MS, parseLine);
    socket.destroy();
    // Some other program may have the port of a gateway that is gone.
    return line && /^\d+(,\d+)*$/.test(line.value) ? line.value.split(",").map(Number) : undefined;
  }

  async #answer(socket: Socket, isFresh: boolean): Promise<void> {
    if (isFresh) await this.#keeper.refresh().catch(() => {});
    hangUp(socket, `${this.#keeper.overview.survey.epochs.join()}\n`);
  }

  #dropTheGone(): void {
    const { overview } = this.#keeper;
    this.#port.dropDialled((id) => overview.hasLost(id));
    this.#cutArrivals((id) => overview.hasLost(id));
    this.#rollCall.noteSurvey();
  }

  #cutArrivals(isFrom: (id: number) => boolean): void {
    for (const socket of this.#arrived) if (isFrom(this.#passers.get(socket)?.id ?? 0)) this.#cut.add(socket.destroy());
  }
}
