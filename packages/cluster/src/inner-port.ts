import { createHmac } from "node:crypto";
import { connect, createServer, type Socket } from "node:net";
import { isSameSecret } from "@battleship/hub";
import { Deadline, type Endpoint, listen, type Peeked, peek } from "@battleship/sockets";
import type { Member } from "@battleship/store/postgres";

const OPENING_MS = 5000;
/** A firewall that drops a connection would keep it waiting for minutes. */
const CONNECT_MS = 2000;
const MOST_LINE_BYTES = 8192;
/** At most this many connections may be waiting to prove that they come from a gateway. */
const MOST_UNPROVEN = 4096;
const SOCKET_OPTIONS = { noDelay: true, keepAlive: true, keepAliveInitialDelay: 30_000, allowHalfOpen: true };

/** The first line of a connection between gateways. If it passes a client on, that client's own bytes follow. */
export type Opening =
  | {
      readonly kind: "http" | "tcp";
      readonly from: Pick<Member, "id" | "host" | "port">;
      readonly client: string;
      /** For TCP, the room of the port that the client came to. */
      readonly portRoom?: string;
      /** If this is given, the other gateway sends one byte if it holds the shard, and otherwise closes. */
      readonly shard?: number;
    }
  /** Asks for one line with the epoch of each shard. With `isFresh`, the other gateway reads the database first. */
  | { readonly kind: "ask"; readonly isFresh: boolean };

/** Gives a line without its end, and an empty one for a line that is too long. */
export function parseLine(bytes: Buffer): Peeked<string> | undefined {
  const end = bytes.indexOf("\n");
  if (end >= 0) return { value: bytes.toString("utf8", 0, end), used: end + 1 };
  return bytes.length > MOST_LINE_BYTES ? { value: "", used: 0 } : undefined;
}

/**
 * The port at which a site's gateways reach each other. Each connection's first line is signed with the site's secret
 * and the receiver's id, so nobody else can use the port, and a line is valid for one gateway only.
 */
export class InnerPort {
  readonly #server = createServer(SOCKET_OPTIONS, (socket) => this.#accept(socket));
  readonly #unproven = new Set<Socket>();
  /** The connections that this gateway has opened, each with the id of the gateway at its other end. */
  readonly #dialled = new Map<Socket, number>();
  #own: { readonly id: number; readonly secret: string; serve(socket: Socket, opening: Opening): void } | undefined;

  listen({ host, port }: Endpoint): Promise<number> {
    return listen(
      this.#server,
      port,
      host,
      "Check --advertise: it is an address of this machine that the other gateways can reach.",
    );
  }

  /** Until this is called, every connection is refused. */
  admit(id: number, secret: string, serve: (socket: Socket, opening: Opening) => void): void {
    this.#own = { id, secret, serve };
  }

  dial({ id, host, port }: Pick<Member, "id" | "host" | "port">, opening: Opening): Socket {
    const socket = connect({ host, port, ...SOCKET_OPTIONS });
    const json = JSON.stringify(opening);
    this.#dialled.set(socket, id);
    socket.on("error", socket.destroy).on("close", () => this.#dialled.delete(socket));
    const late = new Deadline(CONNECT_MS, () => socket.destroy(new Error("that gateway does not answer")));
    socket.once("connect", () => late.stop());
    socket.write(`${this.#sign(id, json)} ${json}\n`);
    return socket;
  }

  /** Closes the connections to gateways that are gone, since one that has frozen does not close them itself. */
  dropDialled(isGone: (id: number) => boolean): void {
    for (const [socket, id] of this.#dialled) if (isGone(id)) socket.destroy(new Error("that gateway is gone"));
  }

  /** The port closes first, so that a gateway that asks why a connection ended learns that this one is gone. */
  close(): void {
    this.#own = undefined;
    this.#server.close();
    for (const socket of [...this.#unproven, ...this.#dialled.keys()]) socket.destroy();
  }

  #sign(to: number, json: string): string {
    return createHmac("sha256", this.#own?.secret ?? "")
      .update(`${to} ${json}`)
      .digest("base64url");
  }

  async #accept(socket: Socket): Promise<void> {
    const [oldest] = this.#unproven.add(socket);
    if (this.#unproven.size > MOST_UNPROVEN) oldest?.destroy();
    const line = (await peek(socket, OPENING_MS, parseLine))?.value ?? "";
    this.#unproven.delete(socket);
    const gap = line.indexOf(" ");
    const [signature, json] = [line.slice(0, gap), line.slice(gap + 1)];
    if (this.#own && isSameSecret(signature, this.#sign(this.#own.id, json))) this.#own.serve(socket, JSON.parse(json));
    else socket.destroy();
  }
}
