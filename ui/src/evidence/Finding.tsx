import type { CaseView, FindingView } from "../api/generated";
import { Comparison } from "./Comparison";

export function Finding({ view, finding }: { view: CaseView; finding: FindingView }) {
  const payments = view.payments.filter(({ id }) => finding.payments.includes(id));
  // The last of a long run is set against the one that stands.
  const other = payments.findLast(({ id }) => id !== finding.keep);
  const kept = payments.find(({ id }) => id === finding.keep) ?? payments[0];
  const pair = payments.filter((payment) => payment === kept || payment === other);
  return (
    <section className="stack tight finding">
      <p className="eyebrow">{finding.strength === "weak" ? "Weak finding" : "Finding"}</p>
      <h3>{finding.title}</h3>
      <p className="soft reasons">{finding.reasons.join(" · ")}</p>
      {pair.length === 2 && <Comparison pair={pair} keep={finding.keep} />}
      {payments.length > 2 && <p className="small">Two of its {payments.length} payments.</p>}
    </section>
  );
}
