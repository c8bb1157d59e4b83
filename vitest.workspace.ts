import type { TestProjectConfiguration } from "vitest/config";

const SYSTEM_TESTS = "**/*.system.test.ts";

const projects: TestProjectConfiguration[] = [
  {
    test: {
      name: "packages",
      include: ["packages/**/*.test.ts"],
      exclude: ["**/node_modules", SYSTEM_TESTS],
      testTimeout: 30_000,
    },
  },
  {
    test: {
      name: "apps",
      include: ["apps/**/*.test.ts"],
      exclude: ["**/node_modules", SYSTEM_TESTS],
      testTimeout: 60_000,
    },
  },
  // These need Java, Python, Chromium or PostgreSQL.
  { test: { name: "system", include: [`{apps,packages}/${SYSTEM_TESTS}`], testTimeout: 120_000, hookTimeout: 60_000 } },
];

export default projects;
