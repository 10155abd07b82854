import { defineConfig } from "@playwright/test";
import which from "which";

export default defineConfig({
  testDir: "tests",
  workers: 1,
  reporter: "list",
  timeout: 120_000,
  expect: { timeout: 30_000 },
  use: {
    baseURL: "http://localhost:4179",
    launchOptions: { executablePath: process.env.LOREC_BROWSER ?? which.sync("chromium") },
  },
  webServer: { command: "vite preview --port 4179 --strictPort", port: 4179 },
});
