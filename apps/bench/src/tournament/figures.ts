import { figure, makeTable, median } from "../report.ts";

/** What one run measured, each figure under the title of its row. */
export type Figures = Readonly<Record<string, number>>;

/** A column for each entrant of a work, with the median of its runs in every row. */
export function tabulateFigures(results: ReadonlyMap<string, readonly Figures[]>): string {
  const columns = [...results.values()];
  const rows = Object.keys(columns[0]?.[0] ?? {}).map((title) => [
    title,
    ...columns.map((runs) => figure(median(runs.map((figures) => figures[title] ?? Number.NaN)))),
  ]);
  return makeTable(["", ...results.keys()], rows);
}
