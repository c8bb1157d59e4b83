import { once } from "node:events";
import { connect, type Socket } from "node:net";
import { accept, type Cell, type Fleet, type Result, refuse } from "@battleship/core";
import { authorityOf, causeOf, type Endpoint, hangUp } from "@battleship/sockets";
import { Observable } from "rxjs";
import {
  type Hello,
  makeClientMessage,
  makeHello,
  makePlacement,
  parseServerMessage,
  parseWelcome,
  Reader,
  type ServerMessage,
  type Welcome,
} from "./wire/index.ts";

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

/** Refuses if the server does, and throws if there is no server or it speaks something else. */
export async function connectTcp(endpoint: Endpoint, hello: Hello): Promise<Result<TcpClient, "refused">> {
  const socket = connect({ ...endpoint, noDelay: true });
  try {
    await once(socket, "connect");
  } catch (error) {
    throw new Error(
      `cannot reach ${authorityOf(endpoint)}: ${causeOf(error)}. Check the address and start the server.`,
    );
  }
  // A reset is one more way for a server to close.
  socket.on("error", socket.destroy).write(makeHello(hello));
  const reader = new Reader();
  const welcome = await readWelcome(socket, reader);
  if (welcome?.tag !== "welcome") {
    socket.destroy();
    return refuse("refused", "the server turned the hello down. Check the password, the name and any options.");
  }
  const send = (bytes: Buffer): void => void (socket.writable && socket.write(bytes));
  return accept({
    welcome,
    messages: readMessages(socket, reader),
    place: (fleet) => send(makePlacement(fleet)),
    move: ({ row, col }) => send(makeClientMessage({ tag: "move", row, col })),
    say: (text) => send(makeClientMessage({ tag: "message", text })),
    close: () => hangUp(socket.unref()),
  });
}

async function readWelcome(socket: Socket, reader: Reader): Promise<ReturnType<typeof parseWelcome> | undefined> {
  try {
    for await (const chunk of socket.iterator({ destroyOnReturn: false })) {
      reader.push(chunk);
      if (reader.unread.toString("latin1", 0, 5) === "HTTP/") throw new Error("that port speaks HTTP, not CSE 132");
      const welcome = reader.read(parseWelcome);
      if (welcome) return welcome;
    }
  } catch (error) {
    if (socket.destroyed) return undefined;
    socket.destroy();
    throw error;
  }
  return undefined;
}

function readMessages(socket: Socket, reader: Reader): Observable<ServerMessage> {
  return new Observable((subscriber) => {
    const deliver = (chunk?: Buffer): void => {
      if (chunk) reader.push(chunk);
      try {
        for (let message = reader.read(parseServerMessage); message; message = reader.read(parseServerMessage)) {
          subscriber.next(message);
        }
      } catch (error) {
        subscriber.error(new Error(`the server broke the protocol: ${causeOf(error)}`));
      }
    };
    deliver();
    if (socket.destroyed) subscriber.complete();
    socket.on("data", deliver).on("close", () => subscriber.complete());
    return () => socket.off("data", deliver);
  });
}
