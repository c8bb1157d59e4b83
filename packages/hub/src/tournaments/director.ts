import { accept, CLASSIC, type Result } from "@battleship/core";
import {
  type CrossTable,
  decideTournament,
  digitsOfCode,
  type Entrant,
  type EntryState,
  type GradeBook,
  type IssuedCodes,
  makeCode,
  type ResultPage,
  type ResultQuery,
  type Standing,
  type Tournament,
  type TournamentCommand,
  type TournamentEvent,
  type TournamentRejection,
  type TournamentState,
} from "@battleship/tournament";
import { tournamentRoom } from "../names.ts";
import type { RoomSpec } from "../room.ts";
import { hashSecret, secretRandom } from "../secrets.ts";
import type { TournamentViews } from "./contract.ts";
import { TournamentRecord } from "./record.ts";
import { type ScheduleHost, SchedulePairing } from "./schedule-pairing.ts";

export function hashCode(code: string): string {
  return hashSecret(digitsOfCode(code) ?? "");
}

/** Runs one tournament: it carries out the instructor's commands, and says how things stand. */
export class Director implements TournamentViews {
  readonly record: TournamentRecord;
  readonly pairing: SchedulePairing;
  readonly room: RoomSpec;
  readonly #host: ScheduleHost;

  constructor(host: ScheduleHost, tournament: Tournament) {
    const name = tournamentRoom(tournament.id);
    this.#host = host;
    this.record = new TournamentRecord(host.commits, tournament);
    this.pairing = new SchedulePairing(host, name, this.record);
    this.room = { name, rules: CLASSIC, turnTimeout: tournament.turnTimeout, organiser: this.pairing };
  }

  /** `before` is written ahead of the command's own events, and only if the command is accepted. */
  run(command: TournamentCommand, before: TournamentEvent[] = []): Result<IssuedCodes, TournamentRejection> {
    const { tournament, live } = this.record;
    const entrants: { name: string; code: string }[] = [];
    const issued = accept({ id: tournament.id, entrants });
    const table = command.type === "replay" && [...live.all.keys()].find(({ view }) => view.id === command.match);
    if (table) {
      table.abort("The instructor asked for a replay.");
      return issued;
    }
    const events = decideTournament(tournament, command, (name) => {
      const code = makeCode(secretRandom);
      entrants.push({ name, code });
      return hashCode(code);
    });
    if (!events.ok) return events;
    this.record.write([...before, ...events.value]);
    for (const event of events.value)
      if (event.type === "coded") this.pairing.revoke(this.record.entrant(event.entrant));
    this.pairing.review();
    return issued;
  }

  state(): TournamentState {
    const { summary, tournament, live } = this.record;
    const { games, turnTimeout = this.#host.limits.turnMs / 1000 } = tournament;
    const matches = [...live.all].map(([{ view }, [first, second]]) => ({
      match: view.id,
      entrants: [first.number, second.number] as const,
    }));
    return { ...summary, games, turnTimeout, standings: this.#standings(), live: matches };
  }

  crossTable(): CrossTable {
    return this.record.crossTable();
  }

  results(query: ResultQuery): ResultPage {
    return this.record.results(query);
  }

  gradeBook(): GradeBook {
    const detailsOf = ({ number }: Standing): Entrant["details"] => this.record.entrant(number).details;
    return { standings: this.#standings().map((standing) => ({ ...standing, details: detailsOf(standing) ?? {} })) };
  }

  entry(entrant: Entrant): EntryState {
    const { id: tournament, name: title, status, entrants: of } = this.record.summary;
    const { name, won, lost, isWithdrawn: withdrawn } = entrant;
    const [owed, place, presence] = [
      this.record.owedBy(entrant),
      this.record.placeOf(entrant),
      this.pairing.presenceOf(entrant),
    ];
    return {
      tournament,
      title,
      status,
      name,
      owed,
      won,
      lost,
      place,
      of,
      presence,
      withdrawn,
      draining: this.#host.isDraining,
    };
  }

  #standings(): Standing[] {
    return this.record.scores.map((score) => {
      const entrant = this.record.entrant(score.number);
      return { ...score, owed: this.record.owedBy(entrant), presence: this.pairing.presenceOf(entrant) };
    });
  }
}
