import { figure, makeTable, median } from "../report.ts";
import type { Work } from "../works.ts";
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

const ROWS: Readonly<Record<string, (sample: EventSample) => number>> = {
  "the whole event, s": ({ seconds }) => seconds,
  "its CPU time, s": ({ cpuSeconds }) => cpuSeconds,
  "load average at its end": ({ loadAverage }) => loadAverage,
  "standings: median, ms": ({ readMs }) => median(readMs),
  "standings: p99, ms": ({ readMs }) => percentile(readMs, 0.99),
  "standings: longest, ms": ({ readMs }) => percentile(readMs, 1),
  "peak memory, MiB": ({ peakMib }) => peakMib,
  "disk, MiB": ({ diskMib }) => diskMib,
  "start on an empty folder, ms": ({ emptyStartMs }) => emptyStartMs,
  "start on the finished event, ms": ({ restartMs }) => restartMs,
  "the first read after that, ms": ({ firstReadMs }) => firstReadMs,
};

/** Two tables of medians: the cost of a match as the event goes on, and all else. */
export function tabulateEvents(results: ReadonlyMap<string, readonly EventSample[]>): string {
  const tenths = Array.from({ length: 10 }, (_, tenth) => tenth);
  const costs = [...results].map(([name, samples]) => [
    name,
    ...tenths.map((tenth) => figure(median(samples.map(({ matchCpuMs }) => matchCpuMs[tenth] ?? Number.NaN)))),
  ]);
  const facts = Object.entries(ROWS).map(([title, pick]) => [
    title,
    ...[...results.values()].map((samples) => figure(median(samples.map(pick)))),
  ]);
  return [
    makeTable(["CPU ms a match, in tenth", ...tenths.map((tenth) => `${tenth + 1}`)], costs),
    makeTable(["", ...results.keys()], facts),
  ].join("\n\n");
}
