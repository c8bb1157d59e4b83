import type { Endpoint } from "@battleship/sockets";

export interface CheckOptions {
  /** Where the server is, or where to await the client. */
  readonly address: Endpoint;
  /** For `http-server`: the path of the board that it was started with. */
  readonly board?: string | undefined;
  /** A shell command that starts the program. */
  readonly run?: string | undefined;
  readonly password: string;
  /** The longest wait for one answer, and for the program to start. */
  readonly timeoutMs: number;
  readonly waitMs: number;
  readonly only?: readonly string[] | undefined;
  /** Told when a client should be started by hand. */
  onListening?(port: number): void;
}
