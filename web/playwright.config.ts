import { defineConfig } from "@playwright/test";
import { execFileSync, execSync } from "node:child_process";

const found = (command: string): string => execSync(`command -v ${command} || true`, { encoding: "utf8" }).trim();

const firefox = process.env.FIREFOX ?? found("firefox-esr");
const release = firefox ? /Firefox (\d+)/.exec(execFileSync(firefox, ["--version"], { encoding: "utf8" }))?.[1] : "";
// Debian 12 has no later one unless its security updates are among the sources.
const isTooOld = Boolean(release) && Number(release) <= 140;
if (isTooOld && !process.env.TEST_WORKER_INDEX) {
  console.warn("Playwright cannot drive Firefox 140 or older, so its tests are left out. Set FIREFOX to a later one.");
}

export default defineConfig({
  outputDir: "../build/playwright",
  workers: 1,
  // Browsers and their drivers stall now and then. A test that needs a second try is listed as flaky.
  retries: 2,
  reporter: "list",
  timeout: 60_000,
  expect: { timeout: 15_000 },
  use: { viewport: { width: 1440, height: 900 }, actionTimeout: 15_000 },
  projects: [
    { name: "server", testDir: "tests", testIgnore: "**/tests/page/**" },
    {
      name: "chromium",
      testDir: "tests/page",
      use: {
        launchOptions: {
          executablePath: process.env.CHROMIUM ?? found("chromium"),
          args: ["--disable-gpu", "--disable-quic"],
        },
      },
    },
    {
      name: "firefox",
      testDir: "tests/page",
      testIgnore: isTooOld ? "**" : [],
      // This channel drives a stock Firefox, over WebDriver BiDi.
      use: {
        browserName: "firefox",
        channel: "moz-firefox",
        launchOptions: { executablePath: firefox },
      },
    },
  ],
});
