import type { ChildProcess } from "node:child_process";
import { randomUUID } from "node:crypto";
import { rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { killStrays, killTree, spawnTree } from "@battleship/programs";

export interface ProcessTree {
  readonly child: ChildProcess;
  /** Ends the command and all that it has started. */
  kill(): void;
}

const living = new Set<ProcessTree>();
process.on("exit", () => {
  for (const tree of living) tree.kill();
});

/** Starts a shell command in the user's own folder, where a strategy has its data and keeps its logs. */
export function startTree(command: string): ProcessTree {
  // Linux finds a tree's daemons by the name of its folder. Many strategies share this one, so each enters it
  // through a link with a name of its own.
  const link = process.platform === "linux" ? join(tmpdir(), `battleship-strategy-${randomUUID()}`) : undefined;
  if (link) symlinkSync(process.cwd(), link);
  const child = spawnTree(command, link ?? process.cwd());
  if (link) rmSync(link);
  const tree: ProcessTree = {
    child,
    kill() {
      if (!living.delete(tree)) return;
      killTree(child);
      if (link) killStrays(link);
    },
  };
  living.add(tree);
  return tree;
}
