export { type CsvRow, makeCsv } from "./csv.ts";
export { readJson, readText } from "./read.ts";
