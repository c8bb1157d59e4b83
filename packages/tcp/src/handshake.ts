import type { Socket } from "node:net";
import { type Fleet, GATEWAY_NAME, type Refusal, type Result, refuse } from "@battleship/core";
import { type Hub, hashSecret, type Seat, type SeatRequest } from "@battleship/hub";
import type { Peeked } from "@battleship/sockets";
import type { TcpContext } from "./client-socket.ts";
import { Connection } from "./connection.ts";
import { notice } from "./news.ts";
import { parsePassword } from "./password.ts";
import { type Hello, helloParser, placementParser, Reader } from "./wire/index.ts";

/** Room for the longest name, and for a password with a percent-encoded room, a group and a key. */
const HELLO_STRING_BYTES = 4096;

/** One listening port. */
export interface TcpPort extends TcpContext {
  readonly password: string;
  /** Where a client goes whose password names no room. */
  readonly room: string;
}

/** Takes a new socket through hello, welcome, config, placement and verdict. */
export function greet(port: TcpPort, socket: Socket): Connection {
  const connection = new Connection(port, socket);
  connection.ask("hello", port.hub.limits.helloMs, helloParser(HELLO_STRING_BYTES), (hello) => {
    const refusal = enter(port, connection, hello);
    if (refusal) connection.turnAway(refusal);
  });
  return connection;
}

/** As much of a hello as says where its client belongs. */
export interface Destination {
  readonly room: string;
  readonly name: string;
}

/** Reads a hello to see which gateway it belongs to. The value is null for a hello that every gateway would refuse. */
export function parseDestination(
  port: Pick<TcpPort, "password" | "room">,
  bytes: Buffer,
): Peeked<Destination | null> | undefined {
  const reader = new Reader();
  reader.push(bytes);
  try {
    const hello = reader.read(helloParser(HELLO_STRING_BYTES));
    const options = hello && parsePassword(hello.password, port.password);
    return (
      options && { value: options.ok ? { room: options.value.room ?? port.room, name: hello.name } : null, used: 0 }
    );
  } catch {
    return { value: null, used: 0 };
  }
}

function enter(port: TcpPort, connection: Connection, { name, password, role }: Hello): Refusal | undefined {
  const { hub } = port;
  const { address } = connection;
  const options = parsePassword(password, port.password);
  if (!options.ok) return options;
  const { room = port.room, vs, key, group, ask } = options.value;
  if (ask) {
    tellEntry(hub, connection, name).catch((error) => connection.failed(error));
    return undefined;
  }

  if (role === "observer") {
    const observer = hub.observe({ room, name, address });
    if (!observer.ok) return observer;
    connection.attend(observer.value);
    connection.admit({ tag: "welcome", server: GATEWAY_NAME, role: 0 });
    connection.listen();
    return undefined;
  }

  // An entry code already lets its player come back, so a key beside it is ignored.
  const id =
    key === undefined || hub.tournaments.isCode(name) ? undefined : hashSecret(JSON.stringify([room, name, key]));
  const request = { id, room, name, vs, group, address, protocol: "tcp", told: "next" } as const;
  const former = id === undefined ? undefined : hub.seat(id)?.occupant;
  if (!(former instanceof Connection)) return welcome(hub, connection, request);
  // The key is free for a new match if its last connection read the result of the old one.
  former
    .settleReceipt()
    .then(() => (connection.isClosed ? undefined : welcome(hub, connection, request)))
    .then((refusal) => refusal && connection.turnAway(refusal))
    .catch((error) => connection.failed(error));
  return undefined;
}

/** Answers as `GET /api/entry` does, for a program that knows only the TCP port. */
async function tellEntry(hub: Hub, connection: Connection, code: string): Promise<void> {
  const entry = await hub.tournaments.entry(code);
  if (!entry.ok) return connection.turnAway(entry);
  connection.admit({ tag: "welcome", server: GATEWAY_NAME, role: 0 });
  connection.close(notice(JSON.stringify(entry.value)));
}

function welcome(hub: Hub, connection: Connection, request: SeatRequest): Refusal | undefined {
  const former = seatWithMatch(hub, request);
  if (former) {
    const { told } = former;
    askForFleet(hub, connection, former, (fleet) => resume(hub, connection, { ...request, told }, fleet));
    return undefined;
  }
  const seat = takeSeat(hub, connection, request);
  if (!seat.ok) return seat;
  askForFleet(hub, connection, seat.value, (fleet) => place(seat.value, fleet));
  return undefined;
}

function seatWithMatch(hub: Hub, { id }: SeatRequest): Seat | undefined {
  const seat = id === undefined ? undefined : hub.seat(id);
  return seat?.hasMatch ? seat : undefined;
}

function takeSeat(hub: Hub, connection: Connection, request: SeatRequest): Result<Seat> {
  const seat = hub.sit(request);
  if (seat.ok) connection.attend(seat.value, seat.value);
  return seat;
}

function askForFleet(
  hub: Hub,
  connection: Connection,
  { told = 1, rules }: Seat,
  onFleet: (fleet: Fleet) => Refusal | undefined,
): void {
  connection.send({ tag: "welcome", server: GATEWAY_NAME, role: told }, { tag: "config", rules });
  connection.ask("placement", hub.limits.placementMs, placementParser(rules.ships.length), (fleet) => {
    const refusal = onFleet(fleet);
    if (refusal) connection.turnAway(refusal);
    else connection.listen();
  });
}

function place(seat: Seat, fleet: Fleet): Refusal | undefined {
  const refusal = seat.place(fleet);
  if (!refusal) seat.setPresent(true);
  return refusal;
}

/** The seat changes hands only once the placement has shown that this is the same game. */
function resume(hub: Hub, connection: Connection, request: SeatRequest, fleet: Fleet): Refusal | undefined {
  const seat = seatWithMatch(hub, request);
  const former = seat?.occupant;
  const outcome = seat?.comeBack(fleet, connection);
  if (outcome === "other-fleet") return refuse("other-fleet", "this key has a live match with another placement");
  if (seat && outcome === "resumed") {
    if (former instanceof Connection) former.replace();
    connection.attend(seat, seat);
    return undefined;
  }
  const fresh = takeSeat(hub, connection, request);
  return fresh.ok ? place(fresh.value, fleet) : fresh;
}
