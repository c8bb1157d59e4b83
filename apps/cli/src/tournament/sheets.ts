// The CSV files that `battleship tournament` prints.
import type { GradeBook, IssuedCodes, ResultPage, Standing } from "@battleship/client";
import { ofPlayer } from "@battleship/core";
import { type CsvRow, makeCsv } from "@battleship/files";
import { type Details, nameKey, type RosterLine } from "@battleship/tournament";

/**
 * Writes our own columns and then the roster's. A roster heading that is also one of ours gets " (roster)" after it.
 */
function withDetails(
  headings: readonly string[],
  lines: readonly { cells: CsvRow; details?: Details | undefined }[],
): string {
  const keys = [...new Set(lines.flatMap(({ details = {} }) => Object.keys(details)))];
  const more = keys.map((key) => (headings.includes(key.toLowerCase()) ? `${key} (roster)` : key));
  const rows = lines.map(({ cells, details = {} }) => {
    const values = keys.map((key) => (Object.hasOwn(details, key) ? details[key] : undefined));
    return [...cells, ...values.map((value) => (typeof value === "boolean" ? `${value}` : value))];
  });
  return makeCsv([[...headings, ...more], ...rows]);
}

/** With a roster, its other columns come along, as a mail merge needs them. */
export function codeSheet({ entrants }: IssuedCodes, roster: readonly RosterLine[] = []): string {
  const details = new Map(roster.map((line) => [nameKey(line.name), line.details]));
  const lines = entrants.map(({ name, code }) => ({ cells: [name, code], details: details.get(nameKey(name)) }));
  return withDetails(["name", "code"], lines);
}

export function gradeSheet({ standings }: GradeBook): string {
  const counts = ["place", "played", "won", "lost", "forfeited", "unplayed"] as const;
  const lines = standings.map((standing) => {
    const { name, played, details } = standing;
    const rating = ratingOf(standing) ?? ["", "", ""];
    const remark = noteOn(standing) || (played === 0 ? "played no match" : "");
    return { cells: [name, ...counts.map((count) => standing[count]), ...rating, remark], details };
  });
  return withDetails(["name", ...counts, "rating", "rating_low", "rating_high", "remark"], lines);
}

/** The rating and its interval. An entrant who has played nothing has only the starting guess, which is no result. */
export function ratingOf({ played, rating, interval }: Standing): number[] | undefined {
  return played > 0 ? [rating, ...interval] : undefined;
}

export function noteOn({ withdrawn, bot }: Standing): string {
  if (withdrawn) return "withdrawn";
  return bot ? "house bot" : "";
}

export function matchSheet(standings: readonly Standing[], results: ResultPage["results"]): string {
  const names = new Map(standings.map(({ number, name }) => [number, name]));
  const rows = results.map(({ match, entrants, winner, reason, counts }) => {
    const players = entrants.map((number) => names.get(number));
    return [match, ...players, winner && names.get(ofPlayer(entrants, winner)), reason, counts ? "yes" : "no"];
  });
  return makeCsv([["match", "player_1", "player_2", "winner", "reason", "counts"], ...rows]);
}
