import { QueryClient, useQuery } from "@tanstack/react-query";
import { invoke } from "@tauri-apps/api/core";
import { listen } from "@tauri-apps/api/event";
import type { Commands, DeskError, Signal } from "./generated";

type Name = keyof Commands;
type Input<N extends Name> = Commands[N]["input"];
type Output<N extends Name> = Commands[N]["output"];

/** Rises when the window locks, or another person or workspace takes it. */
let seat = 0;
const movesTheSeat: Name[] = [
  "status",
  "lock",
  "sign_in",
  "switch_workspace",
  "create_live",
  "create_team",
  "join_team",
  "move_to_team",
];

/** From now on, nothing is told of how the last person's commands end. */
export function leaveSeat() {
  seat++;
}

function requireSeat(name: Name, askedAt: number) {
  if (askedAt === seat || movesTheSeat.includes(name)) return;
  throw { code: "sign_in_required", message: "Sign in first." } satisfies DeskError;
}

/** Runs a command in Rust. It rejects with a `DeskError`. */
export async function call<N extends Name>(name: N, input: Input<N>): Promise<Output<N>> {
  const askedAt = seat;
  try {
    return await invoke(name, input);
  } catch (failure) {
    requireSeat(name, askedAt);
    throw failure;
  }
}

export function messageOf(failure: unknown): string {
  const { message } = Object(failure) as Partial<DeskError>;
  return message ?? String(failure);
}

export function codeOf(failure: unknown) {
  return (Object(failure) as Partial<DeskError>).code;
}

// Nothing is polled: an answer stands until Rust says that something changed.
export const queries = new QueryClient({
  defaultOptions: { queries: { staleTime: Infinity, retry: false, networkMode: "always" } },
});

export function deskQuery<N extends Name>(name: N, input: Input<N>) {
  const queryKey: unknown[] = ["desk", name, input];
  return { queryKey, queryFn: () => call(name, input) };
}

/** A command's answer, kept current as the workspace changes. */
export function useDesk<N extends Name>(name: N, input: Input<N>) {
  return useQuery(deskQuery(name, input));
}

/** For commands that reach a provider or the keyring, and so are not repeated on every change. */
export function useProbe<N extends Name>(name: N, input: Input<N>) {
  return useQuery({ queryKey: ["probe", name], queryFn: () => call(name, input), gcTime: 0 });
}

export function probeAgain() {
  return queries.invalidateQueries({ queryKey: ["probe"] });
}

let reading: Promise<void> = Promise.resolve();
let queued = false;

/** Reads everything on screen again. A burst of changes costs one more round, and loses none. */
function readAgain(): Promise<void> {
  if (!queued) {
    queued = true;
    reading = reading.then(async () => {
      queued = false;
      // No screen is first drawn, nor its rows chosen, from an answer that is out of date.
      queries.removeQueries({ queryKey: ["desk"], type: "inactive" });
      // A first read that is still under way may have begun before the change.
      await queries.cancelQueries({ queryKey: ["desk"] });
      await queries.invalidateQueries({ queryKey: ["desk"] });
    });
  }
  return reading;
}

/** Runs a command, and resolves once the screen shows its effect. */
export function act<N extends Name>(name: N, input: Input<N>): Promise<Output<N>> {
  const askedAt = seat;
  return call(name, input).finally(async () => {
    await readAgain();
    requireSeat(name, askedAt);
  });
}

/** The person wants to close the window, and a draft is unsaved. Returns how to stop. */
export function followClosing(onClosing: () => void) {
  const listening = listen<Signal>("signal", ({ payload }) => {
    if (payload.kind === "closing") onClosing();
  });
  return () => void listening.then((stop) => stop());
}

export function followShell(onFailure: (failure: DeskError) => void) {
  return listen<Signal>("signal", ({ payload }) => {
    if (payload.kind === "failed") onFailure(payload.error);
    readAgain();
  });
}
