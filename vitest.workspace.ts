import type { TestProjectConfiguration } from "vitest/config";

const SYSTEM_TESTS = "**/*.system.test.ts";

const projects: TestProjectConfiguration[] = [
  { test: { name: "packages", include: ["packages/**/*.test.ts"], exclude: ["**/node_modules"], testTimeout: 30_000 } },
  {
    test: {
      name: "apps",
      include: ["apps/**/*.test.ts"],
      exclude: ["**/node_modules", SYSTEM_TESTS],
      testTimeout: 60_000,
    },
  },
  // These need Java, Python or Chromium.
  { test: { name: "system", include: [`apps/${SYSTEM_TESTS}`], testTimeout: 120_000, hookTimeout: 60_000 } },
];

export default projects;
