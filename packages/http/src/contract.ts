// What a client of the seat API needs to know. It runs in a browser too.
import type { ChatLine, Contestant, Ending, Fleet, Pair, Player, Shot } from "@battleship/core";
import type { ShapeName } from "./wire/shapes.ts";
import type { Wording } from "./wire/wording.ts";

export { formOf, SHAPE_NAMES, type ShapeName } from "./wire/shapes.ts";
export { PROTOCOL_WORDING, parseResult, type Wording } from "./wire/wording.ts";

/** The body of `POST /api/seats`. */
export interface SeatOptions {
  readonly name?: string | undefined;
  readonly room?: string | undefined;
  /** A board file's text. With neither this nor `server`, the fleet is random. */
  readonly board?: string | undefined;
  /** The player's own 10×10 server, which keeps the fleet. */
  readonly server?:
    | { readonly port: number; readonly host?: string | undefined; readonly fire?: ShapeName | undefined }
    | undefined;
  /** Whether to open a port for a client that can be told only a host and a port. */
  readonly port?: boolean | undefined;
  readonly reply?: Wording | undefined;
  /** A bot strategy to play at once. */
  readonly vs?: string | undefined;
  /** The seat is paired only while its `paired` or `fire` is waiting, so nobody is paired with a program that died. */
  readonly attended?: boolean | undefined;
  /** Seats that share this text never meet each other. */
  readonly group?: string | undefined;
  /** An entry code. It decides the name and the opponents, and gives a live match of that entrant a new URL. */
  readonly entry?: string | undefined;
}

export interface SeatTicket {
  /** Secret: whoever has it has the seat. */
  readonly url: string;
  readonly port?: number | undefined;
  readonly match?: string | undefined;
  readonly player?: Player | undefined;
}

export interface SeatState {
  readonly phase: "waiting" | "playing" | "ended";
  readonly name: string;
  readonly match: string | null;
  readonly player: Player | null;
  readonly players: Pair<Contestant> | null;
  readonly turn: Player | null;
  /** The time for one shot, and what is left of it in the turn that is running. Null unless the match is live. */
  readonly turnSeconds: number | null;
  readonly turnLeftMs: number | null;
  /** Null if the player's own server keeps it. */
  readonly fleet: Fleet | null;
  /** The shots that have landed on each board. */
  readonly shots: { readonly own: readonly Shot[]; readonly opponent: readonly Shot[] };
  /** Whether a shot is waiting for this player's turn. */
  readonly held: boolean;
  /** The match's chat, or before it the latest lines in the room. */
  readonly chat: readonly ChatLine[];
  readonly result: Ending | null;
  /** Why the gateway cannot reach the player's server, or reopen the seat's port. */
  readonly trouble: string | null;
}
