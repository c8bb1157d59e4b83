import type { Player } from "@battleship/core";
import type { GradeBook, IssuedCodes, Newcomers, TournamentPlan, TournamentSummary } from "@battleship/tournament";
import type { AdminSeat, AdminStatus, RoomSettings } from "./admin-contract.ts";
import { bearer, request, urlAt } from "./request.ts";

/** What an instructor can do with one tournament. */
export interface TournamentAdmin {
  start(): Promise<void>;
  /** Matches in play go on, and count. */
  finish(): Promise<void>;
  add(newcomers: Newcomers): Promise<IssuedCodes>;
  withdraw(name: string): Promise<void>;
  recode(who: { readonly name: string } | { readonly all: true }): Promise<IssuedCodes>;
  replay(match: string): Promise<void>;
  gradeBook(): Promise<GradeBook>;
}

/** The requests that need the admin token. */
export interface Admin {
  createTournament(plan: TournamentPlan): Promise<IssuedCodes>;
  listTournaments(): Promise<TournamentSummary[]>;
  tournament(id: string): TournamentAdmin;
  status(): Promise<AdminStatus>;
  seats(): Promise<AdminSeat[]>;
  /** With no winner the match is aborted. */
  end(match: string, winner: Player | null): Promise<void>;
  kick(handle: string, reason?: string): Promise<void>;
  redact(match: string, what: { readonly seq: number } | { readonly player: Player }): Promise<void>;
  /** Gives the room as it now is, with its port. */
  setRoom(room: RoomSettings): Promise<RoomSettings>;
  removeRoom(name: string): Promise<void>;
  /** Gives the new token. This `Admin` keeps the old one, which no longer works. */
  renewToken(): Promise<string>;
  /** Gives the number of matches that the gateway will wait for before it exits. */
  drain(): Promise<number>;
}

export function openAdmin(gateway: string | URL, adminToken: string): Admin {
  const part = encodeURIComponent;

  async function call<Body>(method: string, path: string, sent?: object, query?: { reason?: string }): Promise<Body> {
    const headers = { ...bearer(adminToken), "Content-Type": "application/json" };
    const body = sent && JSON.stringify(sent);
    const text = await request(urlAt(gateway, `api/${path}`, query), { method, headers, body });
    return text ? JSON.parse(text) : (undefined as Body);
  }

  function tournament(id: string): TournamentAdmin {
    const path = `tournaments/${part(id)}`;
    return {
      start: () => call("POST", `${path}/start`),
      finish: () => call("POST", `${path}/finish`),
      add: (newcomers) => call("POST", `${path}/entrants`, newcomers),
      withdraw: (name) => call("POST", `${path}/withdraw`, { name }),
      recode: (who) => call("POST", `${path}/recode`, who),
      replay: (match) => call("POST", `${path}/replay`, { match }),
      gradeBook: () => call("GET", `${path}/export`),
    };
  }

  return {
    createTournament: (plan) => call("POST", "tournaments", plan),
    listTournaments: async () => (await call<{ tournaments: TournamentSummary[] }>("GET", "tournaments")).tournaments,
    tournament,
    status: () => call("GET", "admin/status"),
    seats: async () => (await call<{ seats: AdminSeat[] }>("GET", "admin/seats")).seats,
    end: (match, winner) => call("POST", `admin/matches/${part(match)}/end`, { winner }),
    kick: (handle, reason) => call("DELETE", `admin/seats/${part(handle)}`, undefined, { reason }),
    redact: (match, what) => call("POST", `admin/matches/${part(match)}/redact`, what),
    setRoom: (room) => call("PUT", `admin/rooms/${part(room.name)}`, room),
    removeRoom: (name) => call("DELETE", `admin/rooms/${part(name)}`),
    renewToken: async () => (await call<{ token: string }>("POST", "admin/token")).token,
    drain: async () => (await call<{ atRisk: number }>("POST", "admin/drain")).atRisk,
  };
}
