import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";
import { BaseSequencer, type TestSpecification } from "vitest/node";
import projects from "./vitest.workspace.ts";

const STARTS_PROGRAMS = /\/(cli|programs|check|grading)\/test\//;

/** Files that start other programs take the longest. If one of them came last, a core would stand idle meanwhile. */
class SlowFilesFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const rank = ({ moduleId }: TestSpecification): number => Number(!STARTS_PROGRAMS.test(moduleId));
    return (await super.sort(files)).sort((a, b) => rank(a) - rank(b));
  }
}

export default defineConfig({
  test: {
    // Many tests wait for sockets and child processes, so even two cores have room for six workers.
    maxWorkers: Math.max(6, availableParallelism()),
    sequence: { sequencer: SlowFilesFirst },
    // Vitest 4 does not read the workspace file by itself.
    projects,
  },
});
