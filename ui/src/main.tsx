import "@fontsource-variable/inter";
import "@fontsource-variable/jetbrains-mono";
import "./styles/tokens.css";
import "./styles/base.css";
import "./kit/kit.css";
import { QueryClientProvider } from "@tanstack/react-query";
import { createRoot } from "react-dom/client";
import { deskQuery, followShell, queries } from "./api/desk";
import { App } from "./app/App";
import { prefetchInbox } from "./inbox/pages";
import { toast } from "./kit/toasts";
import { followGivenBundles } from "./review/bundle";

async function start(root: HTMLElement) {
  // Else the first text is laid out in a system font, and then again.
  document.fonts.load('1em "Inter Variable"');
  followGivenBundles();
  await followShell(toast.failure);
  prefetchInbox();
  queries.prefetchQuery(deskQuery("status", {}));
  createRoot(root).render(
    <QueryClientProvider client={queries}>
      <App />
    </QueryClientProvider>,
  );
}

const root = document.getElementById("root");
if (root) start(root);
