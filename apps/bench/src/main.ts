import { cpus } from "node:os";
import { parseArgs } from "node:util";
import { ARENA, CHECK, GRADE } from "./marking.ts";
import { JOIN, RUN } from "./own-programs.ts";
import { tabulate } from "./report.ts";
import { installPeers, pinLoad } from "./servers.ts";
import { tabulateFigures } from "./tournament/figures.ts";
import { TOURNAMENT_HISTORY } from "./tournament/history.ts";
import { TOURNAMENT_PAGE } from "./tournament/page.ts";
import { TOURNAMENT, tabulateEvents } from "./tournament/work.ts";
import { WORKS, type Work } from "./works.ts";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    runs: { type: "string", default: "3" },
    seconds: { type: "string", default: "4" },
    "warm-up": { type: "string", default: "8" },
    only: { type: "string", default: "" },
  },
});
const timing = { seconds: Number(values.seconds), warmUpSeconds: Number(values["warm-up"]) };
const works = { ...WORKS, join: JOIN, run: RUN, check: CHECK, grade: GRADE, arena: ARENA };
const names = [...Object.keys(works), "tournament", "page", "history"];
const unknown = positionals.find((name) => !names.includes(name));
if (unknown) throw new Error(`there is no work ${unknown}; choose from ${names.join(", ")}`);

// Each server and each scratch folder is tidied at exit.
process.setMaxListeners(0).once("SIGINT", () => process.exit(130));
installPeers();
pinLoad();
console.log(`${cpus()[0]?.model}, Node ${process.versions.node}; medians of ${values.runs} interleaved runs.`);
for (const [name, work] of Object.entries(works)) await runWork(name, work, (results) => tabulate(work.unit, results));
await runWork("tournament", TOURNAMENT, tabulateEvents);
await runWork("page", TOURNAMENT_PAGE, tabulateFigures);
await runWork("history", TOURNAMENT_HISTORY, tabulateFigures);
process.exit();

async function runWork<Result>(
  name: string,
  { title, entrants }: Omit<Work<Result>, "unit">,
  report: (results: ReadonlyMap<string, readonly Result[]>) => string,
): Promise<void> {
  if (positionals.length > 0 && !positionals.includes(name)) return;
  const chosen = Object.entries(entrants).filter(([entrant]) => new RegExp(values.only).test(entrant));
  const results = new Map(chosen.map(([entrant]): [string, Result[]] => [entrant, []]));
  for (let run = 0; run < Number(values.runs); run++) {
    for (const [entrant, measure] of chosen) results.get(entrant)?.push(await measure(timing));
  }
  console.log(`\n${title} (\`${name}\`)\n\n${report(results)}`);
}
