import "@fontsource-variable/inter";
import "@fontsource-variable/jetbrains-mono";
import "./styles/tokens.css";
import "./styles/base.css";
import "./kit/kit.css";
import { QueryClientProvider } from "@tanstack/react-query";
import { createRoot } from "react-dom/client";
import { followShell, queries } from "./api/desk";
import { App } from "./app/App";
import { toast } from "./kit/toasts";
import { followGivenBundles } from "./review/bundle";

const root = document.getElementById("root");
if (root) {
  followGivenBundles();
  followShell(toast.failure).then(() =>
    createRoot(root).render(
      <QueryClientProvider client={queries}>
        <App />
      </QueryClientProvider>,
    ),
  );
}
