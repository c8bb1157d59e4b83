import { setTimeout as sleep } from "node:timers/promises";
import { type AdminStatus, GatewayError, isTransient, type RoomSettings } from "@battleship/client";
import { counted, messageOf, type Player } from "@battleship/core";
import { type AdminOptions, adminFor } from "../admin-access.ts";
import { Refused } from "../exit.ts";
import { sayColumns } from "../terminal/columns.ts";
import { say, warn } from "../terminal/text.ts";
import { sayTournaments } from "../tournament/list.ts";

const DRAIN_POLL_MS = 250;

/** The error codes of a connection to a gateway that has exited, made directly or through a tunnel. */
const HUNG_UP = ["ECONNREFUSED", "ECONNRESET", "UND_ERR_SOCKET"];

const roomName = (room: string): string => room || "(public)";

export async function status(options: AdminOptions): Promise<void> {
  const now = await adminFor(options).status();
  if (options.json) return say(JSON.stringify(now));
  const { draining, atRisk, rooms, tournaments, matches, gateways = [] } = now;
  const live = counted(matches.length, "live match", "live matches");
  const risk = atRisk > 0 ? `A restart now would abort ${atRisk} of them.` : "A restart now would abort no match.";
  say(`${draining ? "Draining. " : ""}${live}. ${risk}`);
  const tables: [length: number, print: () => void][] = [
    [gateways.length, () => sayGateways(gateways)],
    [rooms.length, () => sayRooms(rooms)],
    [tournaments.length, () => sayTournaments(tournaments)],
    [matches.length, () => sayMatches(matches)],
  ];
  for (const [, print] of tables.filter(([length]) => length > 0)) {
    say();
    print();
  }
}

function sayGateways(gateways: NonNullable<AdminStatus["gateways"]>): void {
  const rows = gateways.map(({ address, shards, isThis, draining, reachable }) => {
    const remarks = [isThis && "this one", draining && "draining", !reachable && "cannot be reached"];
    return [address, shards, remarks.filter(Boolean).join(", ")];
  });
  sayColumns(["gateway", "shards", ""], rows);
}

function sayRooms(rooms: readonly (RoomSettings & { readonly inFile?: boolean })[]): void {
  const rows = rooms.map(({ name, rows, cols, ships = [], tcpPort = "", vs = "", turnTimeout, inFile }) => [
    name,
    `${rows}×${cols}`,
    ships.join(),
    `${tcpPort}`,
    vs,
    turnTimeout ? `${turnTimeout} s` : "",
    inFile ? "in the rooms file" : "",
  ]);
  sayColumns(["room", "board", "ships", "port", "vs", "turn", ""], rows);
}

function sayMatches(matches: AdminStatus["matches"]): void {
  const rows = matches.map(({ id, room, players, shots, turn }) => [
    id,
    roomName(room),
    players[0].name,
    players[1].name,
    shots,
    turn ?? 0,
  ]);
  sayColumns(["match", "room", "player 1", "player 2", "shots", "turn"], rows);
}

export async function seats(options: AdminOptions): Promise<void> {
  const all = await adminFor(options).seats();
  if (options.json) return say(JSON.stringify({ seats: all }));
  if (all.length === 0) return say("Nobody is waiting or playing.");
  const rows = all.map(({ handle, name, room, address, protocol, phase, match }) => [
    handle,
    name,
    roomName(room),
    address ?? "",
    protocol,
    phase,
    match ?? "",
  ]);
  sayColumns(["handle", "name", "room", "address", "protocol", "phase", "match"], rows);
}

export async function end(match: string, options: AdminOptions & { winner?: Player }): Promise<void> {
  await adminFor(options).end(match, options.winner ?? null);
  say(options.winner ? `Player ${options.winner} wins.` : "The match is aborted.");
}

export async function kick(handle: string, options: AdminOptions & { reason?: string }): Promise<void> {
  await adminFor(options).kick(handle, options.reason);
  say("The seat is gone.");
}

export async function redact(match: string, options: AdminOptions & { seq?: number; player?: Player }): Promise<void> {
  const { seq, player } = options;
  const what = seq ? { seq } : player && { player };
  if (!what) throw new Refused("give --seq N for a chat line's text, or --player N for a name");
  await adminFor(options).redact(match, what);
  say(seq ? "The line's text is removed." : `The name of player ${player} is removed.`);
}

export async function setRoom(name: string, options: AdminOptions & Omit<RoomSettings, "name">): Promise<void> {
  const { rows, cols, ships, tcpPort, vs, turnTimeout } = options;
  const room = await adminFor(options).setRoom({ name, rows, cols, ships, tcpPort, vs, turnTimeout });
  if (options.json) say(JSON.stringify(room));
  else sayRooms([room]);
}

export async function removeRoom(name: string, options: AdminOptions): Promise<void> {
  await adminFor(options).removeRoom(name);
  say(`${name} is a plain classic room again.`);
}

export async function token(options: AdminOptions): Promise<void> {
  say(await adminFor(options).renewToken());
}

/** Returns only once the gateway has exited, so that a script can start the next one. */
export async function drain(options: AdminOptions): Promise<void> {
  const admin = adminFor(options);
  let told = 0;
  for (let atRisk = await admin.drain(); ; ) {
    if (atRisk > 0 && atRisk !== told)
      warn(
        `waiting for ${counted(atRisk, "match", "matches")} that a restart would abort. The drain goes on if you stop this command.`,
      );
    told = atRisk;
    await sleep(DRAIN_POLL_MS);
    const now = await admin.status().catch((error) => {
      if (showsItIsGone(error)) return undefined;
      if (!isTransient(error)) throw error;
      throw new Error(`the drain goes on, but its end cannot be seen, so run this again: ${messageOf(error)}`);
    });
    // A gateway that answers but is not draining must be the next one, already started on the same port.
    if (!now?.draining) return say("The gateway has stopped.");
    atRisk = now.atRisk;
  }
}

/** A network that is down, or a gateway that is slow, says nothing of whether it still runs. */
function showsItIsGone(error: unknown): boolean {
  if (error instanceof GatewayError)
    return error.code !== "no-database" && (error.status === 502 || error.status === 503);
  return (
    error instanceof Error && (("code" in error && HUNG_UP.includes(`${error.code}`)) || showsItIsGone(error.cause))
  );
}
