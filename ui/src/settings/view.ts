import { screen } from "../app/context";
import { dialog } from "../kit/dialogs";
import { store } from "../kit/store";

/** It outlasts a lock, so that what was half typed is found again. */
export const settingsPage = store("People");

export function showSettings(page: "People" | "Policy" | "Channels" | "Keys") {
  dialog.close();
  settingsPage.set(page);
  screen.set("settings");
}
