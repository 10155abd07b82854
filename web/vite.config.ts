import { defineConfig } from "vite";

export default defineConfig({
  // So that it can be published in any folder.
  base: "./",
  // The page's policy does not let it fetch `data:` addresses.
  build: { assetsInlineLimit: 0 },
  worker: { format: "es" },
});
