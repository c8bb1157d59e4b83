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
import type { Journal } from "../journal.ts";
import { checkLength, checkName, checkStrategy, roomThatCreates, tournamentRoom } from "../names.ts";
import { DISK_FULL } from "../quotas.ts";
import { makeSecret } from "../secrets.ts";
import { NOT_HERE, shardOf } from "../shards.ts";
import type { TournamentRefusal, Tournaments, TournamentViews } from "./contract.ts";
import { Director, hashCode } from "./director.ts";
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

type Opened = Result<Director, "not-found" | "no-owner">;

/**
 * Creates and finds the tournaments of this hub's shards. One that is not over is always in memory. One that is over
 * is read from the journal when somebody asks for it.
 */
export class TournamentDirectory implements Tournaments {
  readonly #host: ScheduleHost;
  readonly #byRoom = new Map<string, Director>();
  readonly #byCode = new Map<string, Entry>();
  readonly #reading = new Map<string, Promise<Opened>>();
  readonly #idleClocks = new Map<Director, NodeJS.Timeout>();

  constructor(host: ScheduleHost) {
    this.#host = host;
  }

  /** Reads the tournaments of these shards that are not over. They start no match until `review` is called. */
  async recover(shards: ReadonlySet<number>): Promise<Director[]> {
    const all = await this.#host.journal.tournaments();
    const wanted = all.filter((one) => !isOver(one) && shards.has(shardOf(tournamentRoom(one.id))));
    const read = await Promise.all(wanted.map(({ id }) => readTournament(this.#host.journal, id)));
    return read.flatMap((tournament) => (tournament ? this.#keep(new Director(this.#host, tournament)) : []));
  }

  handOver(isLeaving: (room: string) => boolean): void {
    for (const [room, director] of this.#byRoom) if (isLeaving(room)) this.#drop(director);
  }

  directorOf(room: string): Director | undefined {
    return this.#byRoom.get(room);
  }

  /** Searches only the tournaments in memory, since one that is over could not give a seat anyway. */
  findEntry(code: string): Result<Entry, "unknown-entry"> {
    const hash = hashCode(code);
    const entry = this.#byCode.get(hash);
    return entry?.entrant.codeHash === hash ? accept(entry) : UNKNOWN_ENTRY;
  }

  isCode(name: string): boolean {
    return isMeantAsCode(name) || (digitsOfCode(name) !== undefined && this.findEntry(name).ok);
  }

  async roomOfCode(code: string): Promise<string | undefined> {
    const id = await this.#idOfCode(code);
    return id === undefined ? undefined : tournamentRoom(id);
  }

  async entry(code: string): Promise<Result<EntryState, "unknown-entry" | "no-owner">> {
    const id = await this.#idOfCode(code);
    const opened = id === undefined ? undefined : await this.#open(id);
    if (opened && !opened.ok && opened.code === "no-owner") return NOT_HERE;
    const found = this.findEntry(code);
    return this.#host.commits.whenDurable(found.ok ? accept(found.value.director.entry(found.value.entrant)) : found);
  }

  async create(plan: TournamentPlan): Promise<Result<IssuedCodes, TournamentRefusal>> {
    const { games = USUAL_GAMES, turnTimeout, entrants, bots } = plan;
    const { holdings, commits } = this.#host;
    const name = tidyName(plan.name);
    const stored = await this.list();
    const refusal =
      holdings.check(roomThatCreates(name)) ?? this.#checkTitle(name, stored) ?? this.#checkNewcomers(plan);
    if (refusal) return commits.whenDurable(refusal);
    let id = makeSecret();
    while (holdings.check(tournamentRoom(id))) id = makeSecret();
    const created = { type: "created", id, name, games, turnTimeout } as const;
    const director = new Director(this.#host, foldTournament(undefined, created));
    const issued = director.run({ type: "add", entrants, bots }, [created]);
    if (issued.ok) this.#keep(director);
    return commits.whenDurable(issued);
  }

  async run(id: string, command: TournamentCommand): Promise<Result<IssuedCodes, TournamentRefusal>> {
    const director = await this.#open(id);
    if (!director.ok) return director;
    const issued = (command.type === "add" && this.#checkNewcomers(command)) || director.value.run(command);
    this.#keep(director.value);
    return this.#host.commits.whenDurable(issued);
  }

  async list(): Promise<TournamentSummary[]> {
    await this.#host.commits.whenDurable(undefined);
    return this.#host.journal.tournaments();
  }

  async read<Value>(
    id: string,
    select: (views: TournamentViews) => Value,
  ): Promise<Result<Value, "not-found" | "no-owner">> {
    const director = await this.#open(id);
    return director.ok ? this.#host.commits.whenDurable(accept(select(director.value))) : director;
  }

  async roomOf(id: string): Promise<Result<string, "not-found">> {
    const room = tournamentRoom(id);
    return this.#byRoom.has(room) || (await this.#host.journal.tournament(id)) ? accept(room) : NO_SUCH_TOURNAMENT;
  }

  async #idOfCode(code: string): Promise<string | undefined> {
    const hash = hashCode(code);
    return this.#byCode.get(hash)?.director.record.tournament.id ?? this.#host.journal.tournamentOfCode(hash);
  }

  #checkTitle(name: string, stored: readonly TournamentSummary[]): Refusal<TournamentRefusal> | undefined {
    if (name === "") return refuse("bad-request", "a tournament needs a name");
    // A tournament that was created while the list was being read is missing from it, but is in memory.
    const all = [...stored, ...[...this.#byRoom.values()].map(({ record }) => record.tournament)];
    if (all.some((other) => nameKey(other.name) === nameKey(name))) {
      return refuse("conflict", `there is already a tournament called ${name}`);
    }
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

  async #open(id: string): Promise<Opened> {
    const room = tournamentRoom(id);
    const director = this.directorOf(room);
    const elsewhere = this.#host.holdings.check(room);
    if (elsewhere) return elsewhere;
    if (director) {
      this.#idleClocks.get(director)?.refresh();
      return accept(director);
    }
    const reading = this.#reading.get(id) ?? this.#read(id).finally(() => this.#reading.delete(id));
    this.#reading.set(id, reading);
    return reading;
  }

  async #read(id: string): Promise<Opened> {
    const { holdings, commits, journal } = this.#host;
    const tenure = holdings.tenureOf(tournamentRoom(id));
    // It may have left memory with its last events still on their way to the journal.
    await commits.whenDurable(undefined);
    const tournament = await readTournament(journal, id);
    if (holdings.tenureOf(tournamentRoom(id)) !== tenure) return NOT_HERE;
    return tournament ? accept(this.#keep(new Director(this.#host, tournament))) : NO_SUCH_TOURNAMENT;
  }

  #keep(director: Director): Director {
    this.#byRoom.set(director.room.name, director);
    for (const entrant of director.record.tournament.entrants) {
      if (entrant.codeHash) this.#byCode.set(entrant.codeHash, { director, entrant });
    }
    if (!this.#idleClocks.has(director)) {
      const dropIfOver = (): void => void (isOver(director.record.summary) && this.#drop(director));
      this.#idleClocks.set(director, setInterval(dropIfOver, IDLE_MS).unref());
    }
    return director;
  }

  #drop(director: Director): void {
    clearInterval(this.#idleClocks.get(director));
    this.#idleClocks.delete(director);
    this.#byRoom.delete(director.room.name);
    for (const [hash, entry] of this.#byCode) if (entry.director === director) this.#byCode.delete(hash);
  }
}

async function readTournament(journal: Journal, id: string): Promise<Tournament | undefined> {
  let tournament: Tournament | undefined;
  for await (const page of journal.tournamentEvents(id)) {
    for (const event of page) tournament = foldTournament(tournament, event);
    await nextTurn();
  }
  return tournament;
}

function isOver({ status, owed }: TournamentSummary): boolean {
  return status === "finished" && owed === 0;
}
