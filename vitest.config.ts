import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";
import projects from "./vitest.workspace.ts";

export default defineConfig({
  test: {
    // Many tests wait for sockets and child processes, so even two cores have room for four workers.
    maxWorkers: Math.max(4, availableParallelism()),
    // Vitest 4 does not read the workspace file by itself.
    projects,
  },
});
