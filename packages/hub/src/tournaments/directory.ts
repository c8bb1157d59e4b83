import { setImmediate as nextTurn } from "node:timers/promises";
import { accept, type Refusal, type Result, refuse } from "@battleship/core";
import {
  digitsOfCode,
  type Entrant,
  type EntryState,
  foldTournament,
  type IssuedCodes,
  isMeantAsCode,
  type Newcomers,
  nameKey,
  type Tournament,
  type TournamentCommand,
  type TournamentPlan,
  type TournamentSummary,
  tidyName,
} from "@battleship/tournament";
import { checkLength, checkName, checkStrategy, tournamentRoom } from "../names.ts";
import { DISK_FULL } from "../quotas.ts";
import { makeSecret } from "../secrets.ts";
import { Director, hashCode } from "./director.ts";
import type { TournamentRefusal, Tournaments, TournamentViews } from "./face.ts";
import type { ScheduleHost } from "./schedule-pairing.ts";

const USUAL_GAMES = 2;
/** A tournament that is over leaves memory once nobody has asked for it for this long. */
const IDLE_MS = 60_000;

const NO_SUCH_TOURNAMENT = refuse("not-found", "there is no tournament with that id");
// The text is not repeated, since it may be a code with one letter wrong.
const UNKNOWN_ENTRY = refuse(
  "unknown-entry",
  "that entry code is not known here: it is mistyped, was replaced, or is for another gateway",
);

export interface Entry {
  readonly director: Director;
  readonly entrant: Entrant;
}

/** Knows all tournaments. Those that are not over are always in memory, and the others are read when they are wanted. */
export class TournamentDirectory implements Tournaments {
  readonly #host: ScheduleHost;
  /** By id. For a tournament that is in memory, its director knows better. */
  readonly #summaries = new Map<string, TournamentSummary>();
  readonly #byRoom = new Map<string, Director>();
  readonly #byCode = new Map<string, Entry>();
  readonly #reading = new Map<string, Promise<Director>>();
  readonly #idleClocks = new Map<Director, NodeJS.Timeout>();

  constructor(host: ScheduleHost) {
    this.#host = host;
  }

  /** Reads the tournaments that are not over, of these rooms or of all. They wait for their `review`. */
  async recover(rooms?: readonly string[]): Promise<Director[]> {
    const summaries = await this.#host.journal.tournaments();
    for (const summary of summaries) this.#summaries.set(summary.id, summary);
    const wanted = summaries.filter((one) => !isOver(one) && (rooms?.includes(tournamentRoom(one.id)) ?? true));
    return Promise.all(wanted.map(({ id }) => this.#open(id)));
  }

  directorOf(room: string): Director | undefined {
    return this.#byRoom.get(room);
  }

  /** Of the tournaments in memory, which are all that could give a seat. */
  findEntry(code: string): Result<Entry, "unknown-entry"> {
    const hash = hashCode(code);
    const entry = this.#byCode.get(hash);
    return entry?.entrant.codeHash === hash ? accept(entry) : UNKNOWN_ENTRY;
  }

  isCode(name: string): boolean {
    return isMeantAsCode(name) || (digitsOfCode(name) !== undefined && this.findEntry(name).ok);
  }

  async entry(code: string): Promise<Result<EntryState, "unknown-entry">> {
    const id =
      this.#byCode.get(hashCode(code))?.director.record.tournament.id ??
      (await this.#host.journal.tournamentOfCode(hashCode(code)));
    if (id !== undefined) await this.#open(id);
    const found = this.findEntry(code);
    return this.#host.commits.whenDurable(found.ok ? accept(found.value.director.entry(found.value.entrant)) : found);
  }

  async create(plan: TournamentPlan): Promise<Result<IssuedCodes, TournamentRefusal>> {
    const { games = USUAL_GAMES, turnTimeout, entrants, bots } = plan;
    const name = tidyName(plan.name);
    const refusal = this.#checkTitle(name) ?? this.#checkNewcomers(plan);
    if (refusal) return this.#host.commits.whenDurable(refusal);
    const created = { type: "created", id: makeSecret(), name, games, turnTimeout } as const;
    const director = new Director(this.#host, foldTournament(undefined, created));
    const issued = director.run({ type: "add", entrants, bots }, [created]);
    if (issued.ok) this.#keep(director);
    return this.#host.commits.whenDurable(issued);
  }

  async run(id: string, command: TournamentCommand): Promise<Result<IssuedCodes, TournamentRefusal>> {
    if (!this.#summaries.has(id)) return NO_SUCH_TOURNAMENT;
    const director = await this.#open(id);
    const issued = (command.type === "add" && this.#checkNewcomers(command)) || director.run(command);
    this.#keep(director);
    return this.#host.commits.whenDurable(issued);
  }

  list(): Promise<TournamentSummary[]> {
    const all = [...this.#summaries].map(
      ([id, stored]) => this.directorOf(tournamentRoom(id))?.record.summary ?? stored,
    );
    return this.#host.commits.whenDurable(all);
  }

  async read<Value>(id: string, look: (views: TournamentViews) => Value): Promise<Result<Value, "not-found">> {
    if (!this.#summaries.has(id)) return NO_SUCH_TOURNAMENT;
    return this.#host.commits.whenDurable(accept(look(await this.#open(id))));
  }

  roomOf(id: string): Result<string, "not-found"> {
    return this.#summaries.has(id) ? accept(tournamentRoom(id)) : NO_SUCH_TOURNAMENT;
  }

  #checkTitle(name: string): Refusal<TournamentRefusal> | undefined {
    if (name === "") return refuse("bad-request", "a tournament needs a name");
    const isTaken = [...this.#summaries.values()].some((other) => nameKey(other.name) === nameKey(name));
    if (isTaken) return refuse("conflict", `there is already a tournament called ${name}`);
    return checkLength("tournament's name", name, this.#host.limits);
  }

  #checkNewcomers({ entrants, bots = [] }: Newcomers): Refusal<TournamentRefusal> | undefined {
    const { limits, strategies, journal } = this.#host;
    for (const [index, { name }] of entrants.entries()) {
      const refusal = checkName(tidyName(name), limits);
      if (refusal) return { ...refusal, message: `entrant ${index + 1}: ${refusal.message}` };
    }
    const badBot = bots.map((bot) => checkStrategy("a bot", bot, strategies)).find(Boolean);
    return badBot ?? (journal.isNearlyFull() ? DISK_FULL : undefined);
  }

  async #open(id: string): Promise<Director> {
    const director = this.directorOf(tournamentRoom(id));
    if (director) {
      this.#idleClocks.get(director)?.refresh();
      return director;
    }
    const reading = this.#reading.get(id) ?? this.#read(id).finally(() => this.#reading.delete(id));
    this.#reading.set(id, reading);
    return reading;
  }

  async #read(id: string): Promise<Director> {
    // It may have left memory with its last events still on their way to the journal.
    await this.#host.commits.whenDurable(undefined);
    let tournament: Tournament | undefined;
    for await (const page of this.#host.journal.tournamentEvents(id)) {
      for (const event of page) tournament = foldTournament(tournament, event);
      await nextTurn();
    }
    if (!tournament) throw new Error("the journal has no events for a tournament");
    const director = new Director(this.#host, tournament);
    this.#keep(director);
    return director;
  }

  #keep(director: Director): void {
    const { tournament, summary } = director.record;
    this.#summaries.set(tournament.id, summary);
    this.#byRoom.set(director.room.name, director);
    for (const entrant of tournament.entrants) {
      if (entrant.codeHash) this.#byCode.set(entrant.codeHash, { director, entrant });
    }
    if (this.#idleClocks.has(director)) return;
    this.#idleClocks.set(director, setInterval(() => this.#dropIfOver(director), IDLE_MS).unref());
  }

  #dropIfOver(director: Director): void {
    const { summary } = director.record;
    if (!isOver(summary)) return;
    clearInterval(this.#idleClocks.get(director));
    this.#idleClocks.delete(director);
    this.#summaries.set(summary.id, summary);
    this.#byRoom.delete(director.room.name);
    for (const [hash, entry] of this.#byCode) if (entry.director === director) this.#byCode.delete(hash);
  }
}

function isOver({ status, owed }: TournamentSummary): boolean {
  return status === "finished" && owed === 0;
}
