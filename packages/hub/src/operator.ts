import {
  type AdminLocation,
  type AdminSeat,
  accept,
  type MatchSummary,
  type Player,
  type Redaction,
  type Refusal,
  type Result,
  refuse,
  summarize,
} from "@battleship/core";
import type { Subject } from "rxjs";
import type { Redacted } from "./contract.ts";
import { firstPage } from "./history.ts";
import { NO_SUCH_MATCH } from "./matches.ts";
import type { RoomHost } from "./room.ts";
import type { RoomSeat } from "./seat.ts";
import { makeSecret } from "./secrets.ts";
import type { TournamentDirectory } from "./tournaments/directory.ts";

type Outcome = Promise<Refusal<"not-found" | "ended" | "bad-request" | "no-owner"> | undefined>;

/** What the holder of the admin token can see and do. Each act resolves once it is on disk. */
export interface Operator {
  /** Those that are placing, waiting or playing. */
  seats(): Promise<AdminSeat[]>;
  liveMatches(): Promise<(MatchSummary & AdminLocation)[]>;
  /** With no winner the match is aborted. */
  end(match: string, winner: Player | null): Outcome;
  /** Gives the seat as it was. */
  kick(handle: string, reason?: string): Promise<Result<AdminSeat, "not-found">>;
  redact(match: string, what: Pick<Redaction, "seq" | "player">): Outcome;
}

export interface OperatorHost extends RoomHost {
  readonly seats: ReadonlySet<RoomSeat>;
  readonly redactions: Subject<Redacted>;
}

export function makeOperator(host: OperatorHost, tournaments: TournamentDirectory): Operator {
  const { journal, commits, tables, seats, holdings } = host;
  // A handle that was listed before a restart, or by another gateway, must not name somebody else here.
  const prefix = makeSecret()
    .replaceAll(/[^a-z]/g, "")
    .padEnd(4, "s")
    .slice(0, 4);
  const handleOf = (seat: RoomSeat): string => `${prefix}${seat.arrival}`;
  const unfinishedSeats = (): RoomSeat[] => [...seats].filter((seat) => seat.isInPlay || !seat.hasMatch);

  function locationOf(room: string): AdminLocation {
    const { name = room, id = null } = tournaments.directorOf(room)?.record.tournament ?? {};
    return { room: name, tournament: id };
  }

  function describe(seat: RoomSeat): AdminSeat {
    const { name, address = null, protocol, phase, match = null } = seat;
    return { handle: handleOf(seat), name, ...locationOf(seat.room), address, protocol, phase, match };
  }

  async function isChat(match: string, seq: number): Promise<boolean> {
    const [event] = await firstPage(journal, { match, after: seq - 1, until: seq });
    return event?.type === "chat";
  }

  return {
    seats: () => commits.whenDurable(unfinishedSeats().map(describe)),

    liveMatches() {
      const live = [...tables.values()].filter(({ view }) => !view.ended);
      return commits.whenDurable(live.map(({ view, room }) => ({ ...summarize(view), ...locationOf(room) })));
    },

    async end(match, winner) {
      const record = await journal.match(match);
      const refusal = record ? holdings.check(record.room) : NO_SUCH_MATCH;
      if (refusal) return refusal;
      const table = tables.get(match);
      if (!table || table.view.ended) return commits.whenDurable(refuse("ended", "that match is already over"));
      if (winner) table.run({ type: "end", winner, reason: "adjudicated", detail: "" });
      else table.abort("The operator ended it.");
      return commits.whenDurable(undefined);
    },

    async kick(handle, reason) {
      const seat = unfinishedSeats().find((one) => handleOf(one) === handle);
      if (!seat) return refuse("not-found", "no seat that is waiting or playing has that handle; list the seats again");
      const line = describe(seat);
      const because = reason ? `: ${reason}` : "";
      seat.dismiss(`the operator took this seat away${because}`, `The operator took the seat away${because}.`);
      return commits.whenDurable(accept(line));
    },

    async redact(match, { seq, player }) {
      const record = await journal.match(match);
      if (!record) return NO_SUCH_MATCH;
      if (seq !== undefined && !(await isChat(match, seq))) {
        return refuse("bad-request", `event ${seq} of that match is not a chat line`);
      }
      const elsewhere = holdings.check(record.room);
      if (elsewhere) return elsewhere;
      const table = tables.get(match);
      const redaction = { match, players: table?.players ?? record.summary.players, seq, player };
      table?.redact(redaction);
      for (const seat of seats) if (seat.match === match) seat.redact(redaction);
      commits.addEdit({ type: "redaction", redaction });
      commits.afterCommit(() => host.redactions.next({ match, room: record.room }));
      return commits.whenDurable(undefined);
    },
  };
}
