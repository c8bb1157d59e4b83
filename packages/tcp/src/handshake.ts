import type { Socket } from "node:net";
import { type Fleet, isSameFleet, type Refusal, type Result, refuse } from "@battleship/core";
import { type Hub, hashSecret, type Seat, type SeatRequest } from "@battleship/hub";
import { peerAddress } from "@battleship/sockets";
import { Connection } from "./connection.ts";
import { parsePassword } from "./password.ts";
import { SERVER_NAME } from "./relay.ts";
import { type Hello, helloParser, placementParser } from "./wire/index.ts";

/** Room for the longest name, and for a password with a percent-encoded room and a key. */
const HELLO_STRING_BYTES = 4096;

export interface TcpDoor {
  readonly hub: Hub;
  readonly password: string;
  /** Where a client goes whose password names no room. */
  readonly room: string;
}

/** Takes a new socket through hello, welcome, config, placement and verdict. */
export function greet(door: TcpDoor, socket: Socket): void {
  const connection = new Connection(door.hub, socket);
  connection.hurry(door.hub.limits.helloMs, "hello");
  connection.expect(helloParser(HELLO_STRING_BYTES), (hello) => {
    const refusal = enter(door, connection, hello, peerAddress(socket));
    if (refusal) connection.turnAway(refusal);
  });
}

function enter(door: TcpDoor, connection: Connection, hello: Hello, address: string): Refusal | undefined {
  const { hub } = door;
  const { name } = hello;
  const options = parsePassword(hello.password, door.password);
  if (!options.ok) return options;
  const { room = door.room, vs, key } = options.value;

  if (hello.role === "observer") {
    const observer = hub.observe(room, name);
    if (!observer.ok) return observer;
    connection.attend(observer.value);
    connection.admit({ tag: "welcome", server: SERVER_NAME, role: 0 });
    return undefined;
  }

  const id = key === undefined ? undefined : hashSecret(JSON.stringify([room, name, key]));
  const request = { id, room, name, vs, address, protocol: "tcp" } as const;
  const former = id === undefined ? undefined : hub.seats.get(id);
  if (former?.table) {
    resume(hub, connection, former, request);
    return undefined;
  }
  const seat = takeSeat(hub, connection, request);
  if (!seat.ok) return seat;
  askForFleet(hub, connection, seat.value, (fleet) => place(connection, seat.value, fleet));
  return undefined;
}

function takeSeat(hub: Hub, connection: Connection, request: SeatRequest): Result<Seat> {
  if (request.id !== undefined) hub.seats.get(request.id)?.dismiss("another connection came with the same key");
  const seat = hub.sit(request, true);
  if (seat.ok) connection.attend(seat.value, seat.value);
  return seat;
}

function askForFleet(
  hub: Hub,
  connection: Connection,
  seat: Seat,
  onFleet: (fleet: Fleet) => Refusal | undefined,
): void {
  const { rules } = seat.table?.view ?? seat.room;
  connection.send({ tag: "welcome", server: SERVER_NAME, role: seat.told ?? 1 }, { tag: "config", rules });
  connection.hurry(hub.limits.placementMs, "placement");
  connection.expect(placementParser(rules.ships.length), (fleet) => {
    const refusal = onFleet(fleet);
    if (refusal) connection.turnAway(refusal);
  });
}

function place(connection: Connection, seat: Seat, fleet: Fleet): Refusal | undefined {
  const refusal = seat.place(fleet);
  if (!refusal) connection.admit({ tag: "ok" });
  return refusal;
}

/** The seat changes hands only once the placement has shown that this is the same game. */
function resume(hub: Hub, connection: Connection, seat: Seat, request: SeatRequest): void {
  askForFleet(hub, connection, seat, (fleet) => {
    const { table, occupant } = seat;
    if (table && seat.fleet && isSameFleet(seat.fleet, fleet)) {
      if (occupant instanceof Connection) occupant.replace();
      seat.comeBack();
      connection.attend(seat, seat);
      connection.admit({ tag: "ok" });
      hub.ledger.whenDurable(() => connection.recap(table));
      return undefined;
    }
    if (!table?.view.ended) return refuse("other-fleet", "this key has a live match with another placement");
    const fresh = takeSeat(hub, connection, request);
    if (!fresh.ok) return fresh;
    fresh.value.told = seat.told;
    return place(connection, fresh.value, fleet);
  });
}
