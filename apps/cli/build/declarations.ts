import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";

/** packages/client/tsconfig.json sends the declarations here. */
const TYPES = "dist/types";

/** Writes the typed client's declarations. Users do not get our workspaces, so imports of them become relative paths. */
export function writeDeclarations(): void {
  execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", "-p", "packages/client"], { stdio: "inherit" });
  const files = readdirSync(TYPES, { recursive: true, encoding: "utf8" }).filter((file) => file.endsWith(".d.ts"));
  for (const path of files.map((file) => join(TYPES, file))) {
    const relinked = readFileSync(path, "utf8").replaceAll(
      /"@battleship\/(\w+)(?:\/(\w+))?"/g,
      (_, workspace, entry = "index") => {
        const target = relative(dirname(path), join(TYPES, workspace, "src", entry)).replaceAll("\\", "/");
        return `"./${target}.ts"`;
      },
    );
    writeFileSync(path, relinked.replaceAll(/\.ts"/g, '.js"'));
  }
}
