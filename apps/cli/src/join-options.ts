import { seatOptionsSchema, validate } from "@battleship/http";
import { PROTOCOL_WORDING, type ShapeName, type Wording } from "@battleship/http/contract";
import type { RemoteBoard, Venue } from "@battleship/sessions";
import type { Endpoint } from "@battleship/sockets";
import { orRefuse, Refused } from "./exit.ts";

export interface JoinOptions extends Venue {
  readonly listen?: Endpoint;
  readonly games: number;
  readonly board?: string;
  readonly server?: Endpoint;
  readonly fire?: ShapeName;
  readonly swap?: boolean;
  readonly replyMiss?: string;
  readonly replyHit?: string;
  readonly replySink?: string;
  readonly replyHeader?: string;
  readonly adminToken?: string;
  readonly json?: boolean;
}

/** Refuses flags that cannot go together, and says what to use. */
export function checkJoinOptions(options: JoinOptions): void {
  const { board, server, fire, swap, tcp, games, json, listen, entry } = options;
  const hasBoard = board !== undefined;
  const faults: [applies: unknown, cause: string][] = [
    [fire && !server, "--fire says how to call your server, so it needs --server"],
    [
      swap && !(server && hasBoard),
      "--swap changes the copies that your server gets, so it needs --board and --server",
    ],
    [json && games > 1 && entry === undefined, "--json takes one seat and exits, so leave out --games"],
    [tcp && server && !hasBoard, "a CSE 132 server must be told the fleet, so --server needs --board there"],
    [json && server && hasBoard, "--json exits at once and so can send no copies; give --board or --server alone"],
    [
      server && server.port === listen?.port,
      "--listen is a port for your client to fire at, and cannot be your server's",
    ],
    [
      games > 1 && !json && (hasBoard || server),
      "both fleets are published when a match ends, so --board and --server are good for one match only; `battleship run`, with --games or --entry, deals a new fleet each time",
    ],
  ];
  const fault = faults.find(([applies]) => applies);
  if (fault) throw new Refused(fault[1]);
}

/** With no board, the player's server keeps the fleet. */
export function remoteBoardOf({ board, server, fire, adminToken }: JoinOptions): RemoteBoard | undefined {
  if (!server || board !== undefined) return undefined;
  const host = /^(localhost|127\.0\.0\.1)$/.test(server.host) ? undefined : server.host;
  return { server: { port: server.port, fire, host }, adminToken: host && adminToken };
}

export function wordingOf({ replyMiss, replyHit, replySink, replyHeader }: JoinOptions): Wording | undefined {
  if ([replyMiss, replyHit, replySink, replyHeader].every((part) => part === undefined)) return undefined;
  const { miss, hit, sink } = PROTOCOL_WORDING;
  const reply = { miss: replyMiss ?? miss, hit: replyHit ?? hit, sink: replySink ?? sink, header: replyHeader };
  return orRefuse(validate(seatOptionsSchema, { reply })).reply;
}
