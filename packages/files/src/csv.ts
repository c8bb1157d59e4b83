import { stringify } from "csv-stringify/sync";

export type CsvRow = readonly (string | number | null | undefined)[];

/**
 * Text that a spreadsheet would run as a formula, such as `=1+1`, gets an apostrophe before it. Numbers stay
 * numbers.
 */
export function makeCsv(rows: readonly CsvRow[]): string {
  return stringify([...rows], {
    escape_formulas: true,
    cast: { number: (value) => ({ value: `${value}`, escape_formulas: false }) },
  });
}
