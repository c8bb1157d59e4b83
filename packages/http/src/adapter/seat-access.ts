import type { Socket } from "node:net";
import type { Cell } from "@battleship/core";
import type { SeatState } from "../contract.ts";
import type { Answer, HttpRefusal } from "../wire/answer.ts";
import type { Wording } from "../wire/wording.ts";
import type { RemoteServer } from "./remote-server.ts";

/** What the journal keeps of an HTTP seat beside the hub's own record. */
export interface SeatNotes {
  readonly port?: number | undefined;
  readonly server?: RemoteServer | undefined;
  readonly reply?: Wording | undefined;
  readonly isWalkUp?: boolean | undefined;
  readonly isAttended?: boolean | undefined;
}

/** What a request can do with a seat, whether that is in play or has been read back from the journal. */
export interface SeatAccess {
  readonly notes: SeatNotes;
  /** Fires on this player's turn. If the client hangs up before that, the shot is dropped unfired. */
  shoot(cell: Cell, socket: Socket, send: (answer: Answer) => void): void;
  /** Resolves when an opponent or a chat line comes, the time is up, or the client hangs up. */
  awaitNews(ms: number, socket: Socket): Promise<void>;
  /** The work waits in the fair queue, in the line of `sender`. */
  state(sender: string): Promise<SeatState>;
  say(text: string): Promise<HttpRefusal | undefined>;
  /** Resigns a live match, and keeps the seat to show the result. Otherwise gives the seat up. */
  resignOrLeave(): Promise<void>;
}
