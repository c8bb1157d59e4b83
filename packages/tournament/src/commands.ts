import { accept, type Refusal, type Result, refuse } from "@battleship/core";
import { isMeantAsCode } from "./codes.ts";
import { MOST_ENTRANTS, MOST_MATCHES, type Newcomers } from "./contract.ts";
import type { TournamentEvent } from "./events.ts";
import { nameKey, tidyName } from "./names.ts";
import type { Entrant, Tournament } from "./tournament.ts";

/** What an instructor can ask for. */
export type TournamentCommand =
  | { readonly type: "start" | "finish" }
  | ({ readonly type: "add" } & Newcomers)
  | { readonly type: "withdraw"; readonly name: string }
  /** Without a name, everyone gets a new code. */
  | { readonly type: "recode"; readonly name?: string | undefined }
  | { readonly type: "replay"; readonly match: string };

export type TournamentRejection = "bad-request" | "not-found" | "conflict";
type Decision = Result<TournamentEvent[], TournamentRejection>;

/** Makes an entry code for the entrant of this name, and gives its hash. */
export type IssueCode = (name: string) => string;

const FINISHED = refuse("conflict", "the tournament was finished by hand; start it again first");

/** Turns a command into the events that follow from it, or a rejection. It changes nothing. */
export function decideTournament(tournament: Tournament, command: TournamentCommand, issue: IssueCode): Decision {
  const coded = ({ number, name }: Pick<Entrant, "number" | "name">): TournamentEvent => ({
    type: "coded",
    entrant: number,
    codeHash: issue(name),
  });
  switch (command.type) {
    case "start":
      // A finished tournament accepts entrants only once it is started again, so it may start with fewer than two.
      if (tournament.entrants.length < 2 && tournament.stage !== "finished")
        return refuse("conflict", "a tournament needs two entrants; add some first");
      return accept([{ type: "started" }]);
    case "finish":
      return accept([{ type: "finished" }]);
    case "add":
      return tournament.stage === "finished" ? FINISHED : add(tournament, command, coded);
    case "withdraw": {
      const entrant = find(tournament, command.name);
      return entrant.ok ? accept([{ type: "withdrawn", entrant: entrant.value.number }]) : entrant;
    }
    case "recode": {
      if (command.name === undefined) return accept(tournament.entrants.filter(hasCode).map(coded));
      const entrant = find(tournament, command.name);
      if (!entrant.ok) return entrant;
      if (hasCode(entrant.value)) return accept([coded(entrant.value)]);
      return refuse("conflict", `${entrant.value.name} is a house bot or has withdrawn, and so has no use for a code`);
    }
    case "replay":
      return checkReplay(tournament, command.match) ?? accept([{ type: "annulled", match: command.match }]);
  }
}

function hasCode({ bot, isWithdrawn }: Entrant): boolean {
  return bot === undefined && !isWithdrawn;
}

function find({ entrants }: Tournament, name: string): Result<Entrant, "not-found"> {
  const key = nameKey(name);
  const entrant = entrants.find((one) => nameKey(one.name) === key);
  if (entrant) return accept(entrant);
  // A roster may have "Lovelace, Ada" for the "Ada Lovelace" that was typed.
  const words = key.split(/[ ,]+/);
  const alike = entrants.filter((one) => words.every((word) => nameKey(one.name).includes(word))).slice(0, 3);
  const hint = alike.length > 0 ? `; did you mean ${alike.map((one) => `"${one.name}"`).join(" or ")}?` : "";
  return refuse("not-found", `no entrant has that name${hint}`);
}

function checkReplay({ results, stage }: Tournament, match: string): Refusal<TournamentRejection> | undefined {
  const result = results.get(match);
  if (!result) return refuse("not-found", "this tournament has no match with that id");
  if (!result.counts) return refuse("conflict", "that match was aborted or replayed, and already counts for nobody");
  return stage === "finished" ? FINISHED : undefined;
}

/**
 * Adding an entrant who withdrew restores their results, so that nobody can wipe out losses by leaving and returning.
 */
function add(
  tournament: Tournament,
  { entrants, bots = [] }: Newcomers,
  coded: (entrant: Pick<Entrant, "number" | "name">) => TournamentEvent,
): Decision {
  const known = new Map(tournament.entrants.map((entrant) => [nameKey(entrant.name), entrant]));
  const named = new Set<string>();
  const events: TournamentEvent[] = [];
  const uncoded: Pick<Entrant, "number" | "name">[] = [];
  let count = known.size;
  for (const { name: typed, details } of entrants) {
    const [name, key] = [tidyName(typed), nameKey(typed)];
    const former = known.get(key);
    const refusal = checkNewName(name, named.has(key), former);
    if (refusal) return refusal;
    named.add(key);
    events.push(former ? { type: "readmitted", entrant: former.number } : { type: "enrolled", name, details });
    if (former?.bot === undefined) uncoded.push(former ?? { number: count++, name });
  }
  const tooLarge = checkSize(count + bots.length, tournament.games);
  if (tooLarge) return tooLarge;
  for (const bot of bots) {
    let name = bot;
    for (let copy = 2; known.has(nameKey(name)) || named.has(nameKey(name)); copy++) name = `${bot} ${copy}`;
    named.add(nameKey(name));
    events.push({ type: "enrolled", name, bot });
  }
  return accept([...events, ...uncoded.map(coded)]);
}

function checkNewName(name: string, isRepeat: boolean, former?: Entrant): Refusal<TournamentRejection> | undefined {
  if (name === "") return refuse("bad-request", "an entrant's name is empty");
  if (isMeantAsCode(name)) return refuse("bad-request", "an entrant's name has entry- in it, as only a code may");
  if (isRepeat) return refuse("bad-request", `the name "${name}" stands twice; add an initial or a number to one`);
  if (former && !former.isWithdrawn) {
    return refuse("conflict", `"${former.name}" is already an entrant; for a lost code use recode`);
  }
  return undefined;
}

function checkSize(entrants: number, games: number): Refusal<"bad-request"> | undefined {
  const matches = (games * entrants * (entrants - 1)) / 2;
  if (entrants > MOST_ENTRANTS) return refuse("bad-request", `a tournament has at most ${MOST_ENTRANTS} entrants`);
  if (matches <= MOST_MATCHES) return undefined;
  return refuse("bad-request", `that would be ${matches} matches, and the most is ${MOST_MATCHES}; lower games`);
}
