import { listen } from "@tauri-apps/api/event";
import { call, queries } from "../api/desk";
import type { BundleView } from "../api/generated";
import { store } from "../kit/store";
import { toast } from "../kit/toasts";

/** While a bundle is open it fills the window, whoever is signed in. */
export const openBundle = store<BundleView | null>(null);

function show(view: BundleView | null) {
  queries.removeQueries({ queryKey: ["bundle"] });
  openBundle.set(view);
}

export async function chooseBundle() {
  const view = await call("choose_bundle", {});
  if (view) show(view);
}

export function closeBundle() {
  show(null);
  return call("close_bundle", {});
}

/** Opens a file that the program is started with, now or by a second launch. */
export async function followGivenBundles() {
  const take = () => call("given_bundle", {}).then((view) => view && show(view), toast.failure);
  await listen("bundle-given", take);
  await take();
}
