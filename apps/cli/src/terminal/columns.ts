import stringWidth from "string-width";
import { harmless } from "./text.ts";

type Cell = string | number;

/** Prints a table under its headings. Numbers line up on the right. */
export function sayColumns(headings: readonly string[], rows: readonly (readonly Cell[])[]): void {
  process.stdout.write(`${alignColumns(headings, rows).join("\n")}\n`);
}

export function alignColumns(headings: readonly string[], rows: readonly (readonly Cell[])[]): string[] {
  const texts = [headings, ...rows].map((row) => row.map((cell) => harmless(`${cell}`)));
  const widths = headings.map((_, column) =>
    texts.reduce((most, row) => Math.max(most, stringWidth(row[column] ?? "")), 0),
  );
  const lines = texts.map((row) =>
    row.map((text, column) => {
      const gap = " ".repeat((widths[column] ?? 0) - stringWidth(text));
      return typeof rows[0]?.[column] === "number" ? gap + text : text + gap;
    }),
  );
  return lines.map((cells) => cells.join("  ").trimEnd());
}
