import react from "@vitejs/plugin-react";
import { defineConfig } from "vitest/config";

export default defineConfig({
  plugins: [react()],
  // The content security policy allows no `data:` address, and nothing crosses a network.
  build: { assetsInlineLimit: 0, chunkSizeWarningLimit: 2000, reportCompressedSize: false },
  test: { environment: "happy-dom", include: ["tests/**/*.test.{ts,tsx}"] },
});
