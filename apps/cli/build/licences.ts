import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** The bundles hold other people's code, whose licences must travel with it. `inputs` are the bundled files. */
export function licencesOf(inputs: readonly string[]): string {
  const folders = new Set(inputs.flatMap((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []));
  return [...folders].sort().map(noticeOf).join("\n\n");
}

function noticeOf(folder: string): string {
  const read = (file: string): string => readFileSync(join(folder, file), "utf8");
  const { name, version, license } = JSON.parse(read("package.json"));
  const files = readdirSync(folder).filter((file) => /^(licen[cs]e|notice)/i.test(file));
  return [`== ${name} ${version} (${license})`, ...files.map(read)].join("\n\n");
}
