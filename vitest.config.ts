import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    globalSetup: "test/support/global-setup.ts",
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // Loading the source again for each file would take a tenth of the time.
    isolate: false,
    // Most of the slow tests wait for other processes, so a few more than the cores pays.
    maxWorkers: 3,
  },
});
