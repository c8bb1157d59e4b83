import { figure, makeTable, median } from "../report.ts";
import type { Work } from "../works.ts";
import { type Figures, tabulateFigures } from "./figures.ts";
import { ENTRANTS, type EventSample, MATCHES, measureTournament } from "./measure.ts";

export const TOURNAMENT: Omit<Work<EventSample>, "unit"> = {
  title: `A tournament of ${ENTRANTS} entrants and ${figure(MATCHES)} matches`,
  entrants: {
    "house bots": () => measureTournament("house bots"),
    "TCP clients": () => measureTournament("tcp"),
  },
};

function percentile(values: readonly number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1] ?? Number.NaN;
}

function figuresOf(sample: EventSample): Figures {
  return {
    "the whole event, s": sample.seconds,
    "its CPU time, s": sample.cpuSeconds,
    "load average at its end": sample.loadAverage,
    "standings: median, ms": median(sample.readMs),
    "standings: p99, ms": percentile(sample.readMs, 0.99),
    "standings: longest, ms": percentile(sample.readMs, 1),
    "peak memory, MiB": sample.peakMib,
    "disk, MiB": sample.diskMib,
    "start on an empty folder, ms": sample.emptyStartMs,
    "start on the finished event, ms": sample.restartMs,
    "the first read after that, ms": sample.firstReadMs,
  };
}

/** Two tables of medians: the cost of a match as the event goes on, and all else. */
export function tabulateEvents(results: ReadonlyMap<string, readonly EventSample[]>): string {
  const tenths = Array.from({ length: 10 }, (_, tenth) => tenth);
  const costs = [...results].map(([name, samples]) => [
    name,
    ...tenths.map((tenth) => figure(median(samples.map(({ matchCpuMs }) => matchCpuMs[tenth] ?? Number.NaN)))),
  ]);
  return [
    makeTable(["CPU ms a match, in tenth", ...tenths.map((tenth) => `${tenth + 1}`)], costs),
    tabulateFigures(new Map([...results].map(([name, samples]) => [name, samples.map(figuresOf)]))),
  ].join("\n\n");
}
