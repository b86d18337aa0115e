import { defineConfig } from "@playwright/test";
import { launchOptions } from "./tests/browser.ts";

export default defineConfig({
  testDir: "tests",
  outputDir: "../target/web/test-results",
  reporter: "line",
  forbidOnly: true,
  // Each page runs two workers of its own.
  workers: 1,
  timeout: 300_000,
  expect: { timeout: 60_000 },
  use: { launchOptions, viewport: { width: 1400, height: 900 }, actionTimeout: 60_000 },
});
