import type { CaseRow } from "../api/generated";
import { money } from "../format/money";
import {
  caseStates,
  deliveryStates,
  inBatch,
  otherMail,
  ticketWords,
  withProvider,
  withSupervisor,
} from "../format/words";
import { Age } from "../kit/Age";
import { Badge } from "../kit/Badge";
import { Deadline } from "../kit/Deadline";

function lookOf({ state, attention, batch, delivery, about_something_else }: CaseRow) {
  if (delivery?.state === "queued" || delivery?.state === "unknown") {
    return deliveryStates[delivery.state];
  }
  if (about_something_else && state !== "closed") return otherMail;
  if (batch) return inBatch;
  if (attention === "second_approver") return withSupervisor;
  return state === "awaiting_approval" && attention === "machine"
    ? withProvider
    : caseStates[state];
}

export function CaseBadge({ row }: { row: CaseRow }) {
  return <Badge bare look={lookOf(row)} />;
}

export function CaseLine({ row }: { row: CaseRow }) {
  const { amount, currency, decimals } = row;
  return (
    <>
      <span className="row">
        <strong className="grow clip">{row.email || "No address"}</strong>
        <span className="small">
          <Age of={row.opened} />
        </span>
      </span>
      <span className="row soft">
        <span className="grow clip" dir="auto">
          {row.headline ?? row.preview}
        </span>
        {amount !== null && currency !== null && decimals !== null && (
          <span className="figure">{money(amount, { currency, decimals })}</span>
        )}
      </span>
      <span className="row">
        <CaseBadge row={row} />
        <span className="small push clip">
          {[row.assignee, row.ticket && ticketWords(row.ticket)].filter(Boolean).join(" · ")}
        </span>
      </span>
      {row.due_by && row.state !== "closed" && (
        <span className="row">
          <Deadline of={row.due_by} />
        </span>
      )}
    </>
  );
}
