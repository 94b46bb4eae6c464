import { act, queries } from "../api/desk";
import type { WorkspaceKind } from "../api/generated";
import { reviewedCase, screen, selectedCase } from "./context";

/** Drops every answer but the status, so that a locked window holds no customer's data. */
export function forgetAnswers() {
  queries.removeQueries({ predicate: ({ queryKey }) => queryKey[1] !== "status" });
}

export async function switchTo(kind: WorkspaceKind) {
  selectedCase.set(null);
  reviewedCase.set(null);
  await act("switch_workspace", { kind });
  if (["go-live", "team-up"].includes(screen.get())) screen.set("inbox");
}
