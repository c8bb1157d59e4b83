import type { Sample } from "./meter.ts";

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
  const hasRates = base[0]?.perSecond !== undefined;
  const header = ["", unit, "spread", "ratio", ...(hasRates ? ["a second", "p50 ms", "p99 ms"] : [])];
  const rows = [...results].map(([name, samples]) => {
    const costs = samples.map(({ cost }) => cost);
    const ratio = median(costs.map((cost, run) => cost / (base[run]?.cost ?? Number.NaN)));
    const rates = (["perSecond", "p50Ms", "p99Ms"] as const).map((key) =>
      figure(median(samples.map((sample) => sample[key] ?? Number.NaN))),
    );
    return [
      name,
      figure(median(costs)),
      `${figure(Math.min(...costs))}–${figure(Math.max(...costs))}`,
      `${figure(ratio)}×`,
      ...(hasRates ? rates : []),
    ];
  });
  return [header, header.map((_, column) => (column ? "--:" : "---")), ...rows]
    .map((cells) => `| ${cells.join(" | ")} |`)
    .join("\n");
}
