import { Lock } from "lucide-react";
import { useLayoutEffect, useRef } from "react";
import { act, leaveSeat } from "../api/desk";
import type { Mode, WorkspaceStatus } from "../api/generated";
import { type Command, useCommands } from "../commands/registry";
import { keysFor } from "../commands/shortcuts";
import { inboxSearch } from "../inbox/view";
import { dialog } from "../kit/dialogs";
import { toast } from "../kit/toasts";
import { closeBundle, openBundle } from "../review/bundle";
import { screen } from "./context";
import { firstPlace } from "./places";

export function lockCommand(mode: Mode): Command {
  return {
    title: mode === "practice" ? "Lock" : "Lock, or switch person",
    icon: Lock,
    keys: keysFor("lock"),
    urgent: true,
    run: () => act("lock", {}),
  };
}

/** Whoever is signed in can lock from any screen, and leaves nothing behind on it. */
export function useSeat(workspace: WorkspaceStatus | null | undefined) {
  const seat = workspace?.me ? `${workspace.folder} ${workspace.me.name}` : null;
  useCommands([!!workspace?.me && lockCommand(workspace.mode)]);
  useLayoutEffect(() => (seat ? tidyUp : undefined), [seat]);
  // Another person starts on their own work. Whoever only unlocks is where they were.
  const last = useRef<string | null>(null);
  const { name, role } = workspace?.me ?? {};
  useLayoutEffect(() => {
    if (!name || !role || name === last.current) return;
    const isUnderWay = last.current ? screen.get() === "go-live" : screen.get() !== "inbox";
    last.current = name;
    if (!isUnderWay) screen.set(firstPlace(role));
  }, [name, role]);
}

function tidyUp() {
  leaveSeat();
  toast.clear();
  dialog.close();
  inboxSearch.set("");
  if (openBundle.get()) closeBundle();
}
