import { type ChatLine, type Player, type Refusal, refuse } from "@battleship/core";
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
  #lobbyBytes = 0;
  /** The time at which this guest's burst of chat is whole again. */
  #restedAt = 0;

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
    const { chatBytes, chatBurst, chatASecond } = this.hub.limits;
    if (table?.isClosed) return refuse("ended", "the match is over and its chat has closed");

    const now = performance.now();
    const restedAt = Math.max(now, this.#restedAt) + 1000 / chatASecond;
    if (Math.ceil(((restedAt - now) * chatASecond) / 1000 - 1e-6) > chatBurst) {
      return refuse("chat-rate", `chat is limited to a burst of ${chatBurst} lines, then ${chatASecond} a second`);
    }
    // An empty line counts as a byte, so that the number of lines is bounded too.
    const used = (table ? table.chatBytes[this.player ?? 0] : this.#lobbyBytes) + Math.max(1, Buffer.byteLength(text));
    if (used > chatBytes) return refuse("chat-allowance", `chat is limited to ${chatBytes} bytes a match`);

    this.#restedAt = restedAt;
    if (table) {
      table.chatBytes[this.player ?? 0] = used;
      table.run({ type: "chat", from: this.name, text });
    } else {
      this.#lobbyBytes = used;
      this.room.announce({ from: this.name, text });
    }
    return undefined;
  }

  leaveLobby(): void {
    this.room.remove(this);
    this.hub.tidy(this.room);
  }
}
