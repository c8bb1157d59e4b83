// Finds the shard that a request or a connection is about. `undefined` means that it is about no shard, or is faulty,
// so any gateway can answer it.
import type { IncomingMessage } from "node:http";
import querystring from "node:querystring";
import { shardOfToken, validateJson } from "@battleship/http";
import {
  type Hub,
  hashSecret,
  type Journal,
  PUBLIC_ROOM,
  roomThatCreates,
  shardOf,
  tournamentRoom,
} from "@battleship/hub";
import { digitsOfCode } from "@battleship/tournament";
import * as z from "zod";
import { bearerOf } from "../admin-token.ts";

const whoSchema = z.object({ name: z.string(), room: z.string(), entry: z.string() }).partial();

export type Who = z.infer<typeof whoSchema>;
type Room = string | undefined;

export interface Lookups {
  readonly hub: Hub;
  readonly journal: Journal;
}

/** A guest goes to the tournament whose code it has, and otherwise to the room that it names. */
export async function roomOfGuest(
  { tournaments }: Hub,
  { entry, name = "", room = PUBLIC_ROOM }: Who,
): Promise<string> {
  const code = entry ?? name;
  return (digitsOfCode(code) !== undefined && (await tournaments.roomOfCode(code))) || room;
}

/** A seat's URL has its shard in it, so shots, which are most of the requests, need no look-up. */
export function shardInPath(url: string): number | undefined {
  const token = /^\/seats\/([^/?]+)/i.exec(url)?.[1];
  return token === undefined ? undefined : shardOfToken(token.replace(/%7e/i, "~"));
}

export async function lookUpShard(
  lookups: Lookups,
  request: IncomingMessage & { body?: Buffer },
): Promise<number | undefined> {
  const room = await roomOfRequest(lookups, request);
  return room === undefined ? undefined : shardOf(room);
}

async function roomOfRequest({ hub, journal }: Lookups, request: IncomingMessage & { body?: Buffer }): Promise<Room> {
  const url = URL.parse(request.url ?? "", "http://gateway");
  const query = (name: string): string | undefined => url?.searchParams.get(name) ?? undefined;
  const named = (): Who | undefined => {
    const body = validateJson(whoSchema, request.body);
    return body.ok ? body.value : undefined;
  };
  const watched = (): string => {
    const tournament = query("tournament");
    return tournament === undefined ? (query("room") ?? PUBLIC_ROOM) : tournamentRoom(tournament);
  };
  // Any gateway can read a match that is over from the database.
  const ifOpen = async (match: string): Promise<Room> => {
    const found = await hub.matches.find(match);
    return found?.isOpen ? found.room : undefined;
  };

  const routes: [path: RegExp, roomOf: (part: string) => Room | Promise<Room>][] = [
    [/^\/seats\/([^/]+)/i, async (token) => (await journal.seat(hashSecret(token)))?.room],
    [/^\/api\/seats\/?$/i, () => roomOfGuest(hub, named() ?? {})],
    [/^\/api\/matches\/?$/i, () => (query("status") === "ended" ? undefined : watched())],
    [/^\/api\/matches\/([^/]+)/i, ifOpen],
    [/^\/feed$/, () => (query("match") === undefined ? watched() : ifOpen(query("match") ?? ""))],
    [/^\/api\/room\/?$/i, () => query("room") ?? PUBLIC_ROOM],
    [/^\/api\/entry\/?$/i, () => hub.tournaments.roomOfCode(bearerOf(request) ?? "")],
    [/^\/api\/tournaments\/?$/i, () => (request.method === "POST" ? roomThatCreates(named()?.name ?? "") : undefined)],
    [/^\/api\/tournaments\/([^/]+)/i, tournamentRoom],
    [/^\/api\/admin\/matches\/([^/]+)/i, async (match) => (await hub.matches.find(match))?.room],
    [/^\/api\/admin\/rooms\/([^/]+)/i, (room) => room],
  ];
  for (const [path, roomOf] of routes) {
    const found = path.exec(url?.pathname ?? "");
    if (found) return roomOf(querystring.unescape(found[1] ?? ""));
  }
  return undefined;
}
