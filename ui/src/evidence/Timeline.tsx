import { useState } from "react";
import type { CaseView } from "../api/generated";
import { Button } from "../kit/Button";
import { PaymentEntry } from "./PaymentEntry";
import { pointedAt } from "./pointing";

const PAGE = 25;

/** Newest first. Of a long history, payments that a finding names are always drawn. */
export function Timeline({ view, actionable }: { view: CaseView; actionable: boolean }) {
  const [most, setMost] = useState(PAGE);
  const pointed = pointedAt.useValue();
  const named = new Set(view.findings.flatMap(({ payments }) => payments.slice(-PAGE)));
  const shown = view.payments.toReversed().filter(({ id }, place) => place < most || named.has(id));
  const hidden = view.payments.length - shown.length;
  return (
    <section className="stack tight">
      <h3 className="eyebrow">Timeline</h3>
      <ol>
        {shown.map((payment) => (
          <PaymentEntry
            key={payment.id}
            id={view.id}
            payment={payment}
            pointed={pointed.includes(payment.id)}
            actionable={actionable}
            named={view.lookup.accounts.length > 0}
          />
        ))}
      </ol>
      {hidden > 0 && (
        <Button kind="link" run={() => setMost(most + 4 * PAGE)}>
          Show more of the {hidden} older
        </Button>
      )}
    </section>
  );
}
