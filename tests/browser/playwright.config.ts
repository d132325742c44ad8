import { defineConfig } from "@playwright/test";
import { onPath } from "./programs.ts";

/** The system's Chromium if there is one, or else Playwright's own. */
const executablePath = onPath("chromium");

export default defineConfig({
  outputDir: "../../target/playwright",
  reporter: "list",
  projects: [
    { name: "tests", testMatch: "*.spec.ts" },
    { name: "bench", testMatch: "*.bench.ts" },
    { name: "picture", testMatch: "picture.ts", use: { deviceScaleFactor: 1.5 } },
  ],
  workers: 1,
  timeout: 120_000,
  expect: { timeout: 30_000 },
  use: {
    viewport: { width: 1440, height: 900 },
    launchOptions: {
      executablePath,
      args: [
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
      ],
    },
  },
});
