import {
  GatewayError,
  getResults,
  getRoom,
  getTournament,
  type ResultPage,
  type TournamentAdmin,
  type TournamentSummary,
} from "@battleship/client";
import { counted } from "@battleship/core";
import { readText } from "@battleship/files";
import { nameKey, type RosterLine } from "@battleship/tournament";
import { parseRoster } from "@battleship/tournament/roster";
import { type AdminOptions, adminFor } from "../admin-access.ts";
import { Refused } from "../exit.ts";
import { sayColumns } from "../terminal/columns.ts";
import { say, warn } from "../terminal/text.ts";
import { sayTournaments } from "../tournament/list.ts";
import { codeSheet, gradeSheet, matchSheet, noteOn, ratingOf } from "../tournament/sheets.ts";

interface RosterOptions extends AdminOptions {
  readonly roster?: string;
  readonly nameColumn?: readonly string[];
  readonly bots?: readonly string[];
  readonly details?: boolean;
}

interface PlanOptions extends RosterOptions {
  readonly games: number;
  readonly turnTimeout?: number;
}

const print = (text: string): void => void process.stdout.write(text);
const matches = (count: number): string => counted(count, "match", "matches");

async function pageOf({ gateway }: AdminOptions, id: string): Promise<string> {
  return `${(await getRoom(gateway)).outsideUrl ?? gateway.href}#/tournament/${id}`;
}

function readRoster({ roster: path, nameColumn }: RosterOptions): RosterLine[] {
  if (path === undefined) return [];
  const text = readText(path);
  const roster = text.ok ? parseRoster(text.value, nameColumn) : text;
  if (roster.ok) {
    for (const { line, text } of roster.value.leftOut)
      warn(`${path}: line ${line}, "${text}", is not taken for an entrant`);
    return roster.value.entrants;
  }
  if (/\.(xlsx?|ods|numbers)$/i.test(path)) throw new Refused(`${path}: a roster is text; save this as "CSV UTF-8"`);
  const advice = roster.code === "not-utf8" ? '. In Excel that is the file type "CSV UTF-8"' : "";
  throw new Refused(`${path}: ${roster.message}${advice}`);
}

/** Finds a tournament by its name or its id. */
async function find(wanted: string, options: AdminOptions): Promise<TournamentSummary & TournamentAdmin> {
  const admin = adminFor(options);
  const all = await admin.listTournaments();
  const found = all.find(({ id }) => id === wanted) ?? all.find(({ name }) => nameKey(name) === nameKey(wanted));
  if (found) return { ...found, ...admin.tournament(found.id) };
  const newest = all.slice(-5).map(({ name }) => name);
  throw new Refused(`there is no tournament ${wanted}${all.length > 0 ? `; the newest are ${newest.join(", ")}` : ""}`);
}

export async function create(name: string, options: PlanOptions): Promise<void> {
  const { games, turnTimeout, bots, details } = options;
  const entrants = readRoster(options);
  const creating = adminFor(options).createTournament({ name, entrants, games, turnTimeout, bots });
  const issued = await creating.catch((error) => {
    if (!(error instanceof GatewayError && error.code === "conflict")) throw error;
    // If `create > codes.csv` was run a second time, the shell has just emptied the file of codes.
    const recode = `battleship tournament recode ${/\s/.test(name) ? `"${name}"` : name} --all`;
    throw new Refused(
      `${error.message}. If you have lost its codes, \`${recode}\` makes new ones, and the old ones stop working.`,
    );
  });
  print(codeSheet(issued, details ? entrants : []));
  const { entrants: count, owed } = await getTournament(options.gateway, issued.id);
  warn(`${name} has ${counted(count, "entrant")}, who owe ${matches(owed)}. The codes are shown only this once.`);
  warn(`its page: ${await pageOf(options, issued.id)}`);
}

export async function add(tournament: string, name: string | undefined, options: RosterOptions): Promise<void> {
  if (name === undefined && !options.roster && !options.bots) throw new Refused("give a name, --roster or --bots");
  const roster = readRoster(options);
  const found = await find(tournament, options);
  // A class list that is exported again has all the earlier students in it too.
  const known = new Set((await getTournament(options.gateway, found.id)).standings.map(({ name }) => nameKey(name)));
  const newcomers = roster.filter(({ name }) => !known.has(nameKey(name)));
  const issued = await found.add({
    entrants: [...(name === undefined ? [] : [{ name }]), ...newcomers],
    bots: options.bots,
  });
  print(codeSheet(issued, options.details ? roster : []));
  if (newcomers.length < roster.length)
    warn(`left out ${counted(roster.length - newcomers.length, "name")} that it has already`);
}

export async function recode(
  tournament: string,
  name: string | undefined,
  options: AdminOptions & { all?: boolean; details?: boolean },
): Promise<void> {
  if ((name === undefined) === !options.all) throw new Refused("give either an entrant's name or --all");
  const found = await find(tournament, options);
  const roster = options.details ? (await found.gradeBook()).standings : [];
  print(codeSheet(await found.recode(name === undefined ? { all: true } : { name }), roster));
}

/** Carries out one of the commands that print no sheet, and says how the tournament then stands. */
export async function change(
  tournament: string,
  options: AdminOptions,
  act: (admin: TournamentAdmin) => Promise<void>,
): Promise<void> {
  const found = await find(tournament, options);
  await act(found);
  const { name, status, played, owed } = await getTournament(options.gateway, found.id);
  const left = status === "finished" && owed > 0 ? `${owed} still in play will count` : `${owed} owed`;
  say(`${name} is ${status}: ${matches(played)} played, ${left}.`);
}

export async function list(options: AdminOptions): Promise<void> {
  const tournaments = await adminFor(options).listTournaments();
  if (options.json) say(JSON.stringify({ tournaments }));
  else if (tournaments.length > 0) sayTournaments(tournaments);
  else say("There are no tournaments.");
}

export async function status(tournament: string, options: AdminOptions): Promise<void> {
  const state = await getTournament(options.gateway, (await find(tournament, options)).id);
  if (options.json) return say(JSON.stringify(state));
  say(
    `${state.name} is ${state.status}: ${matches(state.played)} played, ${state.owed} owed, ${state.live.length} live.`,
  );
  say(await pageOf(options, state.id));
  say();
  const rows = state.standings.map((standing) => {
    const { place, name, won, lost, owed, presence } = standing;
    const [rating = "", ...interval] = ratingOf(standing) ?? [];
    const note = noteOn(standing) || (owed > 0 ? presence : "");
    return [place, name, won, lost, owed, rating, interval.join(" to "), note];
  });
  sayColumns(["place", "name", "won", "lost", "owed", "rating", "at 95%", ""], rows);
}

export async function exportSheet(tournament: string, options: AdminOptions & { matches?: boolean }): Promise<void> {
  const found = await find(tournament, options);
  const book = await found.gradeBook();
  print(options.matches ? matchSheet(book.standings, await readResults(options.gateway, found.id)) : gradeSheet(book));
  if (found.owed > 0) warn(`this is not final: ${found.name} still has ${matches(found.owed)} to play`);
}

async function readResults(gateway: URL, id: string, cursor = 0): Promise<ResultPage["results"]> {
  const { results, next } = await getResults(gateway, id, { cursor });
  return next === null ? results : results.concat(await readResults(gateway, id, next));
}
