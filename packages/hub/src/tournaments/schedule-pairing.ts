import { type Pair, type Player, type Refusal, refuse } from "@battleship/core";
import { allPairs, type Entrant, hasMoreToPlay, nextMatch, type Presence, statusOf } from "@battleship/tournament";
import type { Pairing } from "../pairing.ts";
import { mayResume } from "../returning.ts";
import type { Organiser, Room } from "../room.ts";
import type { RoomSeat } from "../seat.ts";
import type { Services } from "../services.ts";
import type { Table } from "../table.ts";
import type { TournamentRecord } from "./record.ts";

/** House bots play each other this many matches at a time, which keeps the gateway busy but leaves time for people. */
const BOT_MATCHES_AT_ONCE = 64;
const REPLACED = "another program has come with the same entry code";

/** The hub, as a tournament sees it. */
export interface ScheduleHost extends Services {
  openRoom(name: string): Room;
  seatBot(room: Room, strategy: string, entrant?: Entrant): RoomSeat;
}

/**
 * Pairs any two entrants who are present and still owe each other, and records how their matches end.
 * An entrant has one seat that counts: the last that was placed with its code.
 */
export class SchedulePairing implements Pairing<RoomSeat>, Organiser {
  readonly #host: ScheduleHost;
  readonly #room: string;
  readonly #record: TournamentRecord;
  readonly #unpaired = new Set<RoomSeat>();
  readonly #seats = new Map<Entrant, RoomSeat>();
  /**
   * The entrants who are ready for a match, the longest waiting first. Any two who could play have been paired already.
   */
  readonly #present = new Map<Entrant, RoomSeat>();
  #bots: readonly Entrant[] = [];
  /** The pairs of house bots that are still to be offered a match. It starts over whenever more matches may be owed. */
  #botPairs: Iterator<Pair<Entrant>, undefined> = allPairs([]);
  #botMatches = 0;

  constructor(host: ScheduleHost, room: string, record: TournamentRecord) {
    this.#host = host;
    this.#room = room;
    this.#record = record;
  }

  presenceOf(entrant: Entrant): Presence {
    if (this.#record.live.of(entrant).size > 0) return "playing";
    return this.#present.has(entrant) || (entrant.bot !== undefined && !entrant.isWithdrawn) ? "present" : "missing";
  }

  /** Says why the entrant may not have a seat, if it may not. */
  checkEntrant(entrant: Entrant): Refusal<"nothing-owed"> | undefined {
    const { tournament } = this.#record;
    const status = statusOf(tournament);
    const withdrawn = entrant.isWithdrawn;
    if (hasMoreToPlay({ status, owed: this.#record.owedBy(entrant), withdrawn })) return undefined;
    if (withdrawn) return refuse("nothing-owed", `${entrant.name} has been withdrawn from ${tournament.name}`);
    if (status === "finished") return refuse("nothing-owed", `the tournament ${tournament.name} has finished`);
    return refuse("nothing-owed", `${entrant.name} owes no more matches in ${tournament.name}`);
  }

  enter(seat: RoomSeat): Player {
    this.#unpaired.add(seat);
    const former = this.#seats.get(this.#entrantAt(seat));
    return (former?.isInPlay && (former.told ?? former.player)) || 1;
  }

  placed(seat: RoomSeat): void {
    const entrant = this.#entrantAt(seat);
    const former = this.#seats.get(entrant);
    this.#seats.set(entrant, seat);
    if (former?.isInPlay && mayResume(former, seat)) seat.takeOver(former, REPLACED);
    else if (former?.isInPlay) former.forfeit("resigned", "Its program started again with a new fleet.");
    else if (former && this.#unpaired.has(former)) former.dismiss(REPLACED);
    this.#dismissIfDone(seat);
  }

  consider(seat: RoomSeat, isPresent: boolean): Pair<RoomSeat> | undefined {
    const entrant = this.#entrantAt(seat);
    if (!isPresent) this.#present.delete(entrant);
    if (!isPresent || this.#present.has(entrant)) return undefined;
    this.#present.set(entrant, seat);
    // People come first, since a house bot can wait.
    for (const other of [...this.#present.keys(), ...this.#bots]) {
      const pair = this.#seatsFor(entrant, other);
      if (pair) return pair;
    }
    return undefined;
  }

  leave(seat: RoomSeat): void {
    const entrant = this.#entrantAt(seat);
    this.#unpaired.delete(seat);
    if (this.#present.get(entrant) === seat) this.#present.delete(entrant);
    if (this.#seats.get(entrant) === seat && !seat.isInPlay) this.#seats.delete(entrant);
  }

  /** Takes up a seat that was in a match at a restart. */
  recovered(seat: RoomSeat): void {
    const entrant = this.#entrantAt(seat);
    if (entrant.bot === undefined) this.#seats.set(entrant, seat);
  }

  matchStarted(table: Table): void {
    const entrants = [this.#record.entrant(table.entrantAt(1)), this.#record.entrant(table.entrantAt(2))] as const;
    this.#record.live.add(table, entrants);
    if (isBetweenBots(entrants)) this.#botMatches++;
  }

  matchEnded(table: Table): void {
    const { id: match, ended } = table.view;
    const entrants = this.#record.live.remove(table);
    if (!entrants || !ended) return;
    const { winner, reason } = ended;
    this.#record.write([{ type: "played", match, entrants: [entrants[0].number, entrants[1].number], winner, reason }]);
    for (const entrant of entrants) if (this.#seats.get(entrant)?.hasMatch) this.#seats.delete(entrant);
    if (!isBetweenBots(entrants)) return;
    this.#botMatches--;
    if (!winner) this.#botPairs = this.#everyBotGame();
    this.#host.commits.afterCommit(() => this.#startBotMatches());
  }

  /** Takes away the seats that were asked for with a code that is now void. A match in play goes on. */
  revoke(entrant: Entrant): void {
    for (const seat of this.#unpaired) {
      if (seat.entrant === entrant.number) seat.dismiss("the instructor has replaced this entry code");
    }
  }

  /** After the instructor has changed what is owed, ends what may not go on and starts what now can. */
  review(): void {
    for (const [table, entrants] of this.#record.live.all) {
      const gone = entrants.find(({ isWithdrawn }) => isWithdrawn);
      if (gone) table.abort(`${gone.name} was withdrawn from the tournament.`);
    }
    for (const seat of this.#unpaired) this.#dismissIfDone(seat);
    this.#bots = this.#record.tournament.entrants.filter(({ bot }) => bot !== undefined);
    const waiting = [...this.#present.values()];
    this.#present.clear();
    for (const seat of waiting) seat.setPresent(true);
    this.#botPairs = this.#everyBotGame();
    this.#startBotMatches();
  }

  #entrantAt(seat: RoomSeat): Entrant {
    return this.#record.entrant(seat.entrant);
  }

  #dismissIfDone(seat: RoomSeat): void {
    const refusal = this.#unpaired.has(seat) && this.checkEntrant(this.#entrantAt(seat));
    if (refusal) seat.dismiss(refusal.message);
  }

  /** The seats for the next match of two entrants who are both ready for one, in the order of play. */
  #seatsFor(a: Entrant, b: Entrant): Pair<RoomSeat> | undefined {
    const mayStart = !this.#host.isDraining && !this.#host.holdings.check(this.#room);
    const pair = mayStart && nextMatch(this.#record.tournament, a, b, this.#record.live.count);
    if (!pair) return undefined;
    const seatOf = (entrant: Entrant): RoomSeat =>
      this.#present.get(entrant) ?? this.#host.seatBot(this.#host.openRoom(this.#room), entrant.bot ?? "", entrant);
    return [seatOf(pair[0]), seatOf(pair[1])];
  }

  *#everyBotGame(): Generator<Pair<Entrant>, undefined> {
    for (let game = 0; game < this.#record.tournament.games; game++) yield* allPairs(this.#bots);
  }

  #startBotMatches(): void {
    while (this.#botMatches < BOT_MATCHES_AT_ONCE) {
      const { value: bots } = this.#botPairs.next();
      if (!bots) return;
      const pair = this.#seatsFor(...bots);
      if (pair) this.#host.openRoom(this.#room).start(pair);
    }
  }
}

function isBetweenBots(entrants: Pair<Entrant>): boolean {
  return entrants.every(({ bot }) => bot !== undefined);
}
