import type { Sample } from "./meter.ts";

const EXTRA_COLUMNS = [
  ["perSecond", "a second"],
  ["p50Ms", "p50 ms"],
  ["p99Ms", "p99 ms"],
  ["peakMib", "peak memory MiB"],
  ["diskMib", "disk MiB"],
] as const;

export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return ((sorted[(sorted.length - 1) >> 1] ?? Number.NaN) + (sorted[sorted.length >> 1] ?? Number.NaN)) / 2;
}

export function figure(value: number): string {
  return Number.isNaN(value) ? "" : value.toLocaleString("en-US", { maximumSignificantDigits: 3 });
}

/** A Markdown table of medians. Ratios are to the first row, run by run, so that drift in the machine cancels. */
export function tabulate(unit: string, results: ReadonlyMap<string, readonly Sample[]>): string {
  const [base = []] = results.values();
  const extras = EXTRA_COLUMNS.filter(([key]) => base[0]?.[key] !== undefined);
  const header = ["", unit, "spread", "ratio", ...extras.map(([, title]) => title)];
  const rows = [...results].map(([name, samples]) => {
    const costs = samples.map(({ cost }) => cost);
    const ratio = median(costs.map((cost, run) => cost / (base[run]?.cost ?? Number.NaN)));
    const more = extras.map(([key]) => figure(median(samples.map((sample) => sample[key] ?? Number.NaN))));
    return [
      name,
      figure(median(costs)),
      `${figure(Math.min(...costs))}–${figure(Math.max(...costs))}`,
      `${figure(ratio)}×`,
      ...more,
    ];
  });
  return makeTable(header, rows);
}

export function makeTable(header: readonly string[], rows: readonly (readonly string[])[]): string {
  return [header, header.map((_, column) => (column ? "--:" : "---")), ...rows]
    .map((cells) => `| ${cells.join(" | ")} |`)
    .join("\n");
}
