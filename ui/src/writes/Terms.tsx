import { ArrowRight } from "lucide-react";
import type { ReactNode } from "react";
import type { WriteView } from "../api/generated";
import { accountOf, FIRST_ACCOUNT } from "../format/accounts";
import { money } from "../format/money";
import { date } from "../format/time";
import { payers, reasons, refundStatuses, subjects } from "../format/words";
import { KeepOther } from "./KeepOther";

/** Every figure here comes from the evidence, and none from the proposer. */
export function Terms({ write, children }: { write: WriteView; children?: ReactNode }) {
  const { paid_before: before, paid_after: after } = write;
  const kept = {
    account: write.kept_account ?? write.account,
    provider: write.kept_provider ?? write.provider,
  };
  const named = [write, kept].some(({ account }) => account !== FIRST_ACCOUNT);
  return (
    <dl className="facts">
      <dt>{subjects[write.kind]}</dt>
      <dd>
        {named && <strong>{accountOf(write)} </strong>}
        <code>{write.subject}</code>
      </dd>
      {write.keeps && (
        <>
          <dt>Keeps</dt>
          <dd>
            {named && <strong>{accountOf(kept)} </strong>}
            <code>{write.keeps}</code>
            <KeepOther write={write} />
          </dd>
        </>
      )}
      {write.order && (
        <>
          <dt>Order</dt>
          <dd>
            <bdi>{write.order}</bdi>
          </dd>
        </>
      )}
      {before !== null && after !== null && (
        <>
          <dt>Customer has paid</dt>
          <dd className="row figure">
            {before !== after && (
              <>
                {money(before, write)}
                <ArrowRight aria-label="and afterwards" role="img" />
              </>
            )}
            <strong>{money(after, write)}</strong>
          </dd>
        </>
      )}
      {write.reason && (
        <>
          <dt>Reason</dt>
          <dd>{reasons[write.reason]}</dd>
        </>
      )}
      {(write.payer || write.needs_payer) && (
        <>
          <dt>Who pays</dt>
          <dd>{write.payer ? payers[write.payer] : "Not chosen yet: this is a Connect charge"}</dd>
        </>
      )}
      {children}
    </dl>
  );
}

export function EarlierRefunds({ write }: { write: WriteView }) {
  return (
    <>
      <dt>Earlier refunds</dt>
      <dd>
        {write.earlier_refunds.length === 0 && "None on the payments found"}
        {write.earlier_refunds.map((refund) => (
          <p key={refund.id}>
            {money(refund.amount, refund)} on {date(refund.created)},{" "}
            {refundStatuses[refund.status]}
          </p>
        ))}
      </dd>
    </>
  );
}
