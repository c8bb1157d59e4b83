import { type Allowances, ObserverAllowances } from "./chat-allowance.ts";
import type { Guest, GuestRequest } from "./contract.ts";
import type { Waiter } from "./lobby.ts";
import { Room } from "./room.ts";
import { RoomGuest, type Venue } from "./room-guest.ts";
import type { Table } from "./table.ts";

/** Waits in a room, watches the next match that starts there, and can only chat. */
export class Observer extends RoomGuest implements Guest, Waiter {
  #venue: Room | Table | undefined;

  constructor(room: Room, request: GuestRequest) {
    super(room.services, request);
    this.#venue = room;
    room.lobby.add(this);
  }

  watch(table: Table): void {
    this.#moveTo(table);
    this.notify((occupant) => occupant.seated?.(table.seatingOf(undefined)));
  }

  handOver(): void {
    this.#moveTo(undefined);
    this.notify((occupant) => occupant.moved?.());
  }

  async leave(): Promise<void> {
    this.#moveTo(undefined);
  }

  protected get venue(): Venue | undefined {
    return this.#venue instanceof Room ? this.#venue.lobby : this.#venue;
  }

  protected allowancesAt(venue: Venue): Allowances {
    venue.observerAllowances ??= new ObserverAllowances(this.host.limits);
    return venue.observerAllowances.of(this.address);
  }

  #moveTo(venue: Table | undefined): void {
    if (this.#venue instanceof Room) this.#venue.leaveLobby(this);
    else if (this.#venue) this.#venue.observers--;
    if (venue) venue.observers++;
    this.#venue = venue;
  }
}
