import type { Project } from "@battleship/programs";
import type { Endpoint } from "@battleship/sockets";

export interface CheckOptions {
  /** Where a running server is, or where to await a client that is started by hand. */
  readonly address?: Endpoint | undefined;
  /** For `http-server`: the path of a board file with its fleet. */
  readonly board?: string | undefined;
  /** The programs to start. Without them, the program under test is started by hand. */
  readonly project?: Project | undefined;
  readonly password: string;
  /** The longest wait for one answer, and for the program to start. */
  readonly timeoutMs: number;
  readonly waitMs: number;
  readonly only?: readonly string[] | undefined;
  /** Skips the extra runs that look for `join` options with which a faulty program could still play. */
  readonly withoutAdvice?: boolean;
  /** Told when a client should be started by hand. */
  onListening?(port: number): void;
}
