import { type ChatLine, type Player, type Refusal, refuse } from "@battleship/core";
import { ChatAllowance } from "./chat-allowance.ts";
import type { Hub } from "./hub.ts";
import type { Room } from "./room.ts";
import type { Table } from "./table.ts";

/** The adapter's side of a guest. */
export interface Occupant {
  /** Comes before the table's first batch, so subscribe here and send nothing yet. */
  seated?(table: Table): void;
  /** Chat in the room before the match. */
  overheard?(line: ChatLine): void;
  /** The hub has taken the seat away. */
  dismissed?(cause: string): void;
}

/** The chat of one match or one wait, by player or by role. It is made at the first line. */
export type Allowances = Map<Player | Guest["role"], ChatAllowance> | undefined;

const NOBODY: Occupant = {};

/** Someone in a room. As it stands it observes the next match that starts; a `Seat` also plays. */
export class Guest {
  readonly room: Room;
  readonly name: string;
  occupant: Occupant = NOBODY;
  table: Table | undefined;
  /** An observer never has one. */
  player: Player | undefined;
  protected readonly hub: Hub;

  constructor(hub: Hub, room: Room, name: string) {
    this.hub = hub;
    this.room = room;
    this.name = name;
  }

  get role(): "observer" | "player" {
    return "observer";
  }

  get seeksOpponent(): boolean {
    return false;
  }

  say(text: string): Refusal<"ended" | "chat-rate" | "chat-allowance"> | undefined {
    const { table } = this;
    if (table?.isClosed) return refuse("ended", "the match is over and its chat has closed");
    const place = table ?? this.room;
    const voice = this.player ?? this.role;
    const allowance = place.allowances?.get(voice) ?? new ChatAllowance();
    place.allowances = (place.allowances ?? new Map()).set(voice, allowance);

    const refusal = allowance.spend(text, this.hub.limits);
    if (refusal) return refusal;
    if (table) table.run({ type: "chat", from: this.name, text });
    else this.room.announce({ from: this.name, text });
    return undefined;
  }

  leaveLobby(): void {
    this.room.remove(this);
    this.hub.tidy(this.room);
  }
}
