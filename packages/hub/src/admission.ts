import { accept, type Refusal, type Result, refuse } from "@battleship/core";
import type { EntryRefusal, GuestRequest, Hub, Seat, SeatRequest } from "./contract.ts";
import { checkLength, checkName, checkRoomName, checkStrategy } from "./names.ts";
import { Observer } from "./observer.ts";
import type { Room } from "./room.ts";
import { RoomSeat, type SeatHost } from "./seat.ts";
import type { InRoom } from "./seat-phase.ts";
import { makeSecret } from "./secrets.ts";
import type { Entry, TournamentDirectory } from "./tournaments/directory.ts";

const DRAINING = refuse("stopping", "the gateway is about to restart and starts no more matches; try again shortly");

export interface AdmissionHost extends SeatHost {
  readonly seatsById: ReadonlyMap<string, RoomSeat>;
  openRoom(name: string): Room;
  waitIn(room: string, wantedBot?: string): Omit<InRoom, "name">;
}

/** Decides who may come in, and into which room: the one that it names, or that of its entry code. */
export function makeAdmission(host: AdmissionHost, tournaments: TournamentDirectory): Pick<Hub, "sit" | "observe"> {
  const { limits, strategies, holdings, seatsById, openRoom, waitIn } = host;

  /** The entry that a guest comes with, if it comes with one. */
  function entryOf({ entry, name }: GuestRequest): Result<Entry, "unknown-entry" | "no-owner"> | undefined {
    if (entry === undefined && !tournaments.isCode(name)) return undefined;
    const found = tournaments.findEntry(entry ?? name);
    return (found.ok && holdings.check(found.value.director.room.name)) || found;
  }

  function checkGuest({ name, room }: GuestRequest): Refusal<EntryRefusal> | undefined {
    return checkName(name, limits) ?? checkRoomName(room, limits) ?? holdings.check(room);
  }

  function sitInRoom(request: SeatRequest): Result<Seat, EntryRefusal> {
    const { vs, group = "", id = "" } = request;
    const badBot = vs === undefined ? undefined : checkStrategy("vs", vs, strategies);
    const refusal =
      badBot ?? checkGuest(request) ?? checkLength("group", group, limits) ?? (host.isDraining && DRAINING);
    if (refusal) return refusal;
    seatsById.get(id)?.dismiss("another connection came with the same key");
    return giveSeat(request);
  }

  function sitAsEntrant({ director, entrant }: Entry, request: SeatRequest): Result<Seat, EntryRefusal> {
    const { id = makeSecret(), address, protocol, told, notes } = request;
    const { name, number } = entrant;
    const wantsNewMatch = director.pairing.presenceOf(entrant) !== "playing";
    const refusal = director.pairing.checkEntrant(entrant) ?? (host.isDraining && wantsNewMatch && DRAINING);
    return refusal || giveSeat({ id, room: director.room.name, name, address, protocol, told, notes }, number);
  }

  function giveSeat(request: SeatRequest, entrant?: number): Result<Seat, EntryRefusal> {
    const overQuota = host.quotas.checkSeat(request.address, entrant !== undefined);
    if (overQuota) return overQuota;
    const place = waitIn(request.room, request.vs);
    const origin = { rules: place.room.rules, entrant, ...request, room: place.room.name };
    return accept(new RoomSeat(host, origin, { name: "placing", ...place }));
  }

  return {
    sit(request) {
      const entry = entryOf(request);
      if (!entry) return sitInRoom(request);
      return entry.ok ? sitAsEntrant(entry.value, request) : entry;
    },
    observe(request) {
      const entry = entryOf(request);
      if (!entry) return checkGuest(request) ?? accept(new Observer(openRoom(request.room), request));
      if (!entry.ok) return entry;
      const { director, entrant } = entry.value;
      return accept(new Observer(openRoom(director.room.name), { ...request, name: entrant.name }));
    },
  };
}
