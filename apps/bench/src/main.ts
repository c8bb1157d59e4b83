import { cpus } from "node:os";
import { parseArgs } from "node:util";
import type { Sample } from "./meter.ts";
import { tabulate } from "./report.ts";
import { installPeers, pinLoad } from "./servers.ts";
import { WORKS } from "./works.ts";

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
const unknown = positionals.find((name) => !(name in WORKS));
if (unknown) throw new Error(`there is no work ${unknown}; choose from ${Object.keys(WORKS).join(", ")}`);

// Each server and each scratch folder is tidied at exit.
process.setMaxListeners(0).once("SIGINT", () => process.exit(130));
installPeers();
pinLoad();
console.log(`${cpus()[0]?.model}, Node ${process.versions.node}; medians of ${values.runs} interleaved runs.`);
for (const [name, { title, unit, entrants }] of Object.entries(WORKS)) {
  if (positionals.length > 0 && !positionals.includes(name)) continue;
  const chosen = Object.entries(entrants).filter(([entrant]) => new RegExp(values.only).test(entrant));
  const results = new Map(chosen.map(([entrant]): [string, Sample[]] => [entrant, []]));
  for (let run = 0; run < Number(values.runs); run++) {
    for (const [entrant, measure] of chosen) results.get(entrant)?.push(await measure(timing));
  }
  console.log(`\n${title} (\`${name}\`)\n\n${tabulate(unit, results)}`);
}
process.exit();
