import type { CaseId } from "../api/generated";

/** A table lists only these cases, if any are named. */
export interface Scope {
  only?: Set<CaseId>;
}

export function within<T>(rows: T[], only: Scope["only"], caseOf: (row: T) => CaseId) {
  return only ? rows.filter((row) => only.has(caseOf(row))) : rows;
}
