import { Ban, Copy, Ellipsis, ExternalLink, Undo2 } from "lucide-react";
import { use } from "react";
import { Button as AriaButton } from "react-aria-components";
import { call } from "../api/desk";
import type { CaseId, Caution, PaymentView } from "../api/generated";
import { SignedInContext } from "../app/context";
import { accountOf, openAt } from "../format/accounts";
import { money } from "../format/money";
import { date, moment } from "../format/time";
import { paymentStatuses, refundStatuses, shortId } from "../format/words";
import { Badge } from "../kit/Badge";
import { Button } from "../kit/Button";
import { copy } from "../kit/copy";
import { dialog } from "../kit/dialogs";
import { Menu } from "../kit/Menu";
import { ProposeDialog } from "./ProposeDialog";
import { insertIntoReply } from "./pointing";

const cautions: Record<Caution, string> = {
  flags_disagree: "Stripe's totals disagree with its list of refunds. The list is shown.",
  other_mode: "This payment is from another mode than this desk's key.",
  listed_only: "PayPal lists this payment, but does not let Counterfoil read or refund it.",
  refunds_unlisted: "PayPal says that this was refunded, and does not list the refund yet.",
  partial_capture: "Only part of the hold was taken. A refund here may be the released rest.",
  credit_on_account: "Some of it may have gone back as credit on the customer's account.",
  reversed_after_approval: "Blocked after the bank agreed, so a pending line may show for a while.",
};

interface Props {
  id: CaseId;
  payment: PaymentView;
  pointed: boolean;
  actionable: boolean;
  /** The shop has more than the one Stripe account, so each payment says which is its own. */
  named: boolean;
}

export function PaymentEntry({ id, payment, pointed, actionable, named }: Props) {
  // A bundle is read with no workspace.
  const mode = use(SignedInContext)?.mode;
  const insert = insertIntoReply.useValue();
  const look = { ...paymentStatuses[payment.status], words: payment.status_words };
  const propose = () => dialog.open(<ProposeDialog id={id} payment={payment} />);
  const account = named && accountOf(payment);
  const paidWith = payment.card_words ?? payment.method;
  const about = [paidWith !== account && paidWith, payment.order && `Order ${payment.order}`];
  const partly = payment.captured > 0 && payment.released > 0;
  const facts = (
    <>
      <span className="payment-top">
        <strong className="figure">
          {money(partly ? payment.captured : payment.amount, payment)}
        </strong>
        <Badge bare look={look} />
      </span>
      <span className="small clip">
        <time dateTime={payment.created}>{moment(payment.created)}</time>
        {account && ` · ${account}`}
      </span>
      <span className="small clip">{about.filter(Boolean).join(" · ")}</span>
      <span className="small clip">
        <code title={payment.id}>{shortId(payment.id)}</code>
        {payment.description && <bdi> {payment.description}</bdi>}
      </span>
    </>
  );
  return (
    <li className="payment" data-tone={look.tone} data-pointed={pointed || undefined}>
      {insert ? (
        <AriaButton
          className="payment-facts"
          aria-description="Inserts this payment into the reply"
          onPress={() =>
            insert(`${payment.id} (${payment.shown}, ${payment.status_words.toLowerCase()})`)
          }
        >
          {facts}
        </AriaButton>
      ) : (
        <div className="payment-facts">{facts}</div>
      )}
      <Menu
        commands={[
          !!mode &&
            mode !== "practice" && {
              title: openAt[payment.provider],
              icon: ExternalLink,
              run: () => call("open_dashboard", { id, payment: payment.id }),
            },
          {
            title: "Copy its id",
            icon: Copy,
            run: () => copy(payment.id),
          },
          actionable &&
            payment.refundable > 0 && { title: "Propose a refund…", icon: Undo2, run: propose },
          actionable &&
            payment.status === "authorized" && {
              title: "Propose releasing the hold…",
              icon: Ban,
              run: propose,
            },
        ]}
      >
        <Button kind="quiet" icon={Ellipsis} label={`Actions for ${payment.id}`} />
      </Menu>
      <ul className="payment-notes">
        {partly && (
          <li>
            Taken from a hold of {money(payment.amount, payment)}. The other{" "}
            {money(payment.released, payment)} was released
          </li>
        )}
        {payment.status === "authorized" && payment.hold_expires && (
          <li>The hold lapses on {date(payment.hold_expires)}</li>
        )}
        {payment.failure_code && <li>Reason: {payment.failure_code.replaceAll("_", " ")}</li>}
        {payment.refunds.map((refund) => (
          <li key={refund.id} title={refund.id}>
            Refund of {money(refund.amount, payment)} {refundStatuses[refund.status]}
            {refund.reversal && ", as a reversal"}
            {refund.bank_reference && `, bank reference ${refund.bank_reference}`}
          </li>
        ))}
        {payment.disputes.map((dispute) => (
          <li key={dispute.id}>
            Dispute of {money(dispute.amount, payment)}: {dispute.status.replaceAll("_", " ")}
          </li>
        ))}
        {payment.cautions.map((caution) => (
          <li key={caution}>{cautions[caution]}</li>
        ))}
      </ul>
    </li>
  );
}
