import { join } from "node:path";
import type { MatchEvent } from "@battleship/core";
import type { OpenDuel } from "./duels/duel.ts";
import { PEERS } from "./servers.ts";

export type PeerName = "colyseus" | "socket-io";

export interface Crowd {
  /** Makes these events, or as many like them, reach every member. */
  burst(events: readonly MatchEvent[]): void;
  close(): void;
}

interface PeerClients {
  openDuel(peer: PeerName, port: number, ...rest: Parameters<OpenDuel>): ReturnType<OpenDuel>;
  openCrowd(
    peer: PeerName,
    port: number,
    size: number,
    isBatched: boolean,
    onEvents: (events: MatchEvent[]) => void,
  ): Promise<Crowd>;
}

/** Their libraries are installed only for the benchmark, so this is loaded late. */
export function peerClients(): Promise<PeerClients> {
  return import(join(PEERS, "clients.mjs"));
}
