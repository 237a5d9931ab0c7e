import { defineConfig } from "@playwright/test";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

function findChromium(): string {
  const found = (process.env.PATH ?? "")
    .split(delimiter)
    .flatMap((folder) => ["chromium", "chromium-browser"].map((name) => join(folder, name)))
    .find((path) => existsSync(path));
  if (!found) throw new Error("These tests need chromium on PATH.");
  return found;
}

export default defineConfig({
  outputDir: "../../build/web-tests",
  reporter: "list",
  workers: 1,
  forbidOnly: Boolean(process.env.CI),
  timeout: 180_000,
  expect: { timeout: 60_000 },
  use: {
    viewport: { width: 1360, height: 900 },
    actionTimeout: 60_000,
    screenshot: "only-on-failure",
    // WebGL is drawn in software, so the tests need no graphics card.
    launchOptions: {
      executablePath: findChromium(),
      args: ["--disable-quic", "--enable-unsafe-swiftshader"],
    },
  },
  projects: [
    { name: "tests", testMatch: "*.spec.ts" },
    { name: "bench", testMatch: "bench.ts", timeout: 30 * 60_000 },
  ],
});
