import { once } from "node:events";
import { connect, type Socket } from "node:net";
import { accept, type Cell, type Fleet, type Result, refuse } from "@battleship/core";
import { authorityOf, causeOf, type Endpoint, hangUp } from "@battleship/sockets";
import { AsyncSubject, Observable } from "rxjs";
import { MessageStream } from "./message-stream.ts";
import {
  type Hello,
  makeClientMessage,
  makeHello,
  makePlacement,
  parseServerMessage,
  parseWelcome,
  type ServerMessage,
  type Welcome,
} from "./wire/index.ts";

/** Some servers welcome nobody until they have two players. */
const WELCOME_MS = 300_000;
/** A waiting player sends nothing, so without keep-alive it would never notice that the connection has been lost. */
const KEEP_ALIVE_MS = 15_000;

/** A connection to any CSE 132 server, past the welcome. */
export interface TcpClient {
  readonly welcome: Welcome;
  /** Nothing is read until this is subscribed to. It completes when the server closes, and fails on bad bytes. */
  readonly messages: Observable<ServerMessage>;
  place(fleet: Fleet): void;
  move(cell: Cell): void;
  say(text: string): void;
  close(): void;
}

/**
 * Connects and says hello. It gives a refusal if the server answers `bye` or closes, and throws if there is no server
 * or it speaks another protocol. `relayed` is another client's connection: after the hello, all bytes are passed
 * unchanged between that client and the server.
 */
export async function connectTcp(
  endpoint: Endpoint,
  hello: Hello,
  relayed?: Socket,
): Promise<Result<TcpClient, "refused" | "closed">> {
  const socket = connect({ ...endpoint, noDelay: true, keepAlive: true, keepAliveInitialDelay: KEEP_ALIVE_MS });
  try {
    await once(socket, "connect");
  } catch (error) {
    throw new Error(
      `cannot reach ${authorityOf(endpoint)}: ${causeOf(error)}. Check the address and start the server.`,
    );
  }
  const closed = new AsyncSubject<never>();
  const stream = new MessageStream(socket, {
    ended: () => closed.complete(),
    failed: (error) => closed.error(new Error(`the server broke the protocol: ${causeOf(error)}`)),
  });
  socket.write(makeHello(hello));
  relayed
    ?.on("close", () => hangUp(socket))
    .pipe(socket)
    .pipe(relayed);
  const welcome = await readWelcome(stream).catch((error) => {
    socket.destroy();
    throw error;
  });
  if (welcome?.tag !== "welcome") {
    socket.destroy();
    return refuse(
      welcome ? "refused" : "closed",
      "the server turned the hello down. Check the password, the name and any options. If it is a gateway, its log has the cause.",
    );
  }
  const send = (bytes: Buffer): void => void (socket.writable && socket.write(bytes));
  return accept({
    welcome,
    messages: new Observable((subscriber) => {
      stream.expect({ parser: parseServerMessage, handle: (message) => subscriber.next(message) });
      closed.subscribe(subscriber);
      return () => stream.hold();
    }),
    place: (fleet) => send(makePlacement(fleet)),
    move: ({ row, col }) => send(makeClientMessage({ tag: "move", row, col })),
    say: (text) => send(makeClientMessage({ tag: "message", text })),
    close: () => hangUp(socket.unref()),
  });
}

async function readWelcome(stream: MessageStream): Promise<ReturnType<typeof parseWelcome> | undefined> {
  const welcome = await stream.next((reader) => {
    if (reader.unread.toString("latin1", 0, 5) === "HTTP/") throw new Error("that port speaks HTTP, not CSE 132");
    return parseWelcome(reader);
  }, WELCOME_MS);
  if (welcome || stream.isEnded) return welcome?.message;
  throw new Error(`the server sent no welcome within ${WELCOME_MS / 1000} s. Is it a CSE 132 server?`);
}
