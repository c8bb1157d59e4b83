import type { Server as HttpServer, IncomingMessage } from "node:http";
import type { Server, Socket } from "node:net";
import { messageOf } from "@battleship/core";
import type { HttpContext } from "@battleship/http";
import type { HubControl, Journal } from "@battleship/hub";
import { openStore } from "@battleship/store";
import type { Dispatch } from "@battleship/tcp";
import type { RequestHandler } from "express";
import { type AdminToken, keepTokenInFile } from "./admin-token.ts";
import type { Settings } from "./settings.ts";

/** Where a gateway keeps what outlives it: in a data folder of its own, or in a database that others share. */
export interface Home {
  readonly journal: Journal;
  readonly adminToken: AdminToken;
  /** Only a shared home has this. It is called once, with the hub that uses the journal. */
  share?(control: HubControl): Promise<Sharing>;
  explain(commitError: unknown): Error;
  /** After the last commit of a clean stop. */
  tidy(): Promise<void>;
  close(): void;
}

/** What makes a gateway one of several. */
export interface Sharing {
  /** Goes before all routes, and passes on each request that is another gateway's. */
  routeRequests(context: HttpContext): RequestHandler;
  /** Passes a spectator on, or says that it is to be served here. */
  isFeedHere(request: IncomingMessage, head: Buffer): Promise<boolean>;
  dispatchFor(portRoom: string): Dispatch;
  wasCutOff(socket: Socket): Promise<boolean> | undefined;
  /** Whether another gateway has just failed, so that players who came through it may be stuck. */
  hasRecentFailure(): Promise<boolean>;
  /** Breaks off what is being passed on. Each such request is then answered with 503. */
  stopPassing(): void;
  /** The CSE 132 connections that go through this gateway to another. */
  passing(): number;
  /** Takes a share of the rooms, and serves on these servers what the others pass here. */
  begin(http: HttpServer, tcpFor: (portRoom: string) => Server): Promise<void>;
  /** Gives the error if the gateway can be part of the site no longer. */
  readonly failure: Promise<unknown>;
}

export function openDataFolder({ data, adminToken }: Settings): Home {
  const { journal, close } = openStore(data);
  try {
    const mend = "Nothing unsaved was answered. Free some space or mend the disk, then start again to recover.";
    return {
      journal,
      adminToken: keepTokenInFile(data, adminToken),
      explain: (error) => new Error(`the journal in ${data} could not be written (${messageOf(error)}). ${mend}`),
      tidy: async () => journal.compact(),
      close,
    };
  } catch (error) {
    close();
    throw error;
  }
}
