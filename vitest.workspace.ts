import { availableParallelism } from "node:os";
import type { TestProjectConfiguration } from "vitest/config";

const SYSTEM_TESTS = "{apps,packages}/**/*.system.test.ts";

const projects: TestProjectConfiguration[] = [
  {
    test: {
      name: "node",
      include: ["{apps,packages}/**/*.test.ts"],
      exclude: ["**/node_modules", SYSTEM_TESTS],
      testTimeout: 60_000,
      // A worker loads the source once for all of its files, so a test must undo any global change that it makes.
      isolate: false,
      unstubEnvs: true,
      unstubGlobals: true,
      // Every Node process would read these certificates as it starts, and no test here speaks TLS.
      env: { NODE_EXTRA_CA_CERTS: "" },
    },
  },
  // These need more than Node, such as Java, Python, Chromium or PostgreSQL.
  {
    test: {
      name: "system",
      include: [SYSTEM_TESTS],
      testTimeout: 120_000,
      hookTimeout: 60_000,
      // Each of them starts several servers or a browser, so they get fewer workers and run after the others.
      maxWorkers: Math.max(1, availableParallelism() - 1),
      sequence: { groupOrder: 1 },
    },
  },
];

export default projects;
