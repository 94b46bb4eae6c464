import type { CaseId } from "../api/generated";
import { showCase } from "../app/context";

/** A plain button, since a table holds hundreds. */
export function CaseLink({ id, children }: { id: CaseId; children: string }) {
  return (
    <button type="button" className="case-link clip" title={children} onClick={() => showCase(id)}>
      {children}
    </button>
  );
}
