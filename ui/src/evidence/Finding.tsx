import type { CaseView, FindingView, Pattern } from "../api/generated";
import { Comparison } from "./Comparison";

/** Those that a finding's reasons do not already tell. */
const meanings: Partial<Record<Pattern, string>> = {
  renewals: "Each pays for its own billing period.",
  plan_change: "It looks like a change of plan. Read the invoices before any refund.",
  credited: "Some of it may have gone back as credit. Read the invoices before any refund.",
};

/** A person may have chosen to keep another copy than the finding would. */
function keptIn({ writes }: CaseView, { payments, keep }: FindingView) {
  const undoing = writes.find(
    ({ payment, state }) => payment === keep && (state === "proposed" || state === "prepared"),
  );
  return undoing?.keeps && payments.includes(undoing.keeps) ? undoing.keeps : keep;
}

export function Finding({ view, finding }: { view: CaseView; finding: FindingView }) {
  const payments = view.payments.filter(({ id }) => finding.payments.includes(id));
  const keep = keptIn(view, finding);
  // The last of a long run is set against the one that stands.
  const other = payments.findLast(({ id }) => id !== keep);
  const kept = payments.find(({ id }) => id === keep) ?? payments[0];
  const pair = payments.filter((payment) => payment === kept || payment === other);
  // There it is the subscriptions, listed below, that have to be compared.
  const bySubscription = finding.kind === "two_subscriptions" && view.subscriptions.length > 1;
  const compared = pair.length === 2 && !bySubscription;
  return (
    <section className="stack tight finding">
      <p className="eyebrow">{finding.strength === "weak" ? "Weak evidence" : "What happened"}</p>
      <h3>{finding.title}</h3>
      <p className="soft reasons">{finding.reasons.join(" · ")}</p>
      {finding.pattern && meanings[finding.pattern] && <p>{meanings[finding.pattern]}</p>}
      {compared && <Comparison pair={pair} keep={keep} />}
      {compared && payments.length > 2 && (
        <p className="small">Two of its {payments.length} payments.</p>
      )}
    </section>
  );
}
