import { act, call } from "../api/desk";
import type { Payer, RefundReason, WriteView } from "../api/generated";
import { useWorkspace } from "../app/context";
import { plainAmount } from "../format/money";
import { payers, reasons } from "../format/words";
import { Button } from "../kit/Button";
import { FormDialog, Sheet } from "../kit/dialogs";
import { Choice, Field } from "../kit/fields";
import { toast } from "../kit/toasts";
import { showSettings } from "../settings/view";
import { effectOf, titleOf, whoseEffect } from "./describe";

interface Props {
  write: WriteView;
}

/** Says how an approval ended, since in the queue its card has gone by then. */
export function announce(write: WriteView) {
  const effect = whoseEffect(write);
  if (write.state === "confirmed") toast.done(`Stripe has the ${effect}.`);
  else if (write.passed_on) toast.done("This desk's key may not write, so a supervisor sends it.");
  else if (write.state === "proposed") toast.done("Approved. It waits for a second person.");
  else toast.failure(`The ${effect} is not confirmed. ${write.why ?? "See Writes."}`);
}

export function RejectDialog({ write }: Props) {
  return (
    <FormDialog
      title={`Reject the ${effectOf(write)}`}
      action="Reject"
      submit={async (field) => {
        await act("reject", { write: write.id, why: field("why") });
        toast.done(`Rejected the ${whoseEffect(write)}. Nothing was sent.`);
      }}
    >
      <Field
        label="Why?"
        name="why"
        rows={3}
        hint="Nothing is sent. The reason goes on the record, and to whoever drafts the reply."
        isRequired
        autoFocus
      />
    </FormDialog>
  );
}

interface RefundFieldsProps {
  of: { currency: string; decimals: number };
  amount: number;
  reason: RefundReason;
  /** `undefined` unless it is a Connect charge. */
  payer: Payer | null | undefined;
}

export function RefundFields({ of, amount, reason, payer }: RefundFieldsProps) {
  return (
    <>
      <div className="columns">
        <Field
          label={`Amount in ${of.currency.toUpperCase()}`}
          name="amount"
          defaultValue={plainAmount(amount, of.decimals)}
          isRequired
          autoFocus
        />
        <Choice label="Reason" name="reason" options={reasons} initial={reason} />
      </div>
      {payer !== undefined && (
        <Choice label="Who pays" name="payer" options={payers} initial={payer ?? undefined} />
      )}
    </>
  );
}

export async function readRefund(field: (name: string) => string, currency: string) {
  return {
    amount: await call("parse_amount", { typed: field("amount"), currency }),
    reason: field("reason") as RefundReason,
    payer: (field("payer") || null) as Payer | null,
  };
}

export function EditDialog({ write }: Props) {
  return (
    <FormDialog
      title="Edit the refund"
      action="Propose this instead"
      submit={async (field) => {
        const amendment = { ...(await readRefund(field, write.currency)), keep: null };
        const edited = await act("edit", { write: write.id, amendment });
        toast.done(`The ${whoseEffect(edited)} now waits for approval.`);
      }}
    >
      <RefundFields
        of={write}
        amount={write.amount}
        reason={write.reason ?? "duplicate"}
        payer={write.needs_payer || write.payer ? write.payer : undefined}
      />
      <p className="small">An edit is a new write: it needs its own approvals.</p>
    </FormDialog>
  );
}

export function SoloDialog({ write }: Props) {
  return (
    <FormDialog
      title="Approve without a second person"
      action={`Approve ${effectOf(write)}`}
      submit={(field) =>
        act("approve", { write: write.id, solo_reason: field("reason") }).then(announce)
      }
    >
      <p>{write.rule_words}</p>
      <Field label="Your reason, for the record" name="reason" rows={3} isRequired autoFocus />
    </FormDialog>
  );
}

export function SecondDialog({ write, people }: Props & { people: string[] }) {
  const { me, mode } = useWorkspace();
  if (people.length === 0) return <NobodyElse />;
  return (
    <FormDialog
      title="Second approval at this screen"
      action={`Approve ${effectOf(write)}`}
      submit={(field) =>
        act("approve_as", {
          write: write.id,
          name: field("name"),
          passphrase: field("passphrase") || null,
        }).then(announce)
      }
    >
      <p>
        <strong>{titleOf(write)}</strong> for {write.email}. {write.rule_words}
      </p>
      <Choice
        label="Approver"
        name="name"
        options={Object.fromEntries(people.map((name) => [name, name]))}
        initial={people[0]}
      />
      {mode !== "practice" && (
        <Field label="Their passphrase" name="passphrase" type="password" isRequired autoFocus />
      )}
      <p className="small">{me.name} stays signed in.</p>
    </FormDialog>
  );
}

function NobodyElse() {
  const { me } = useWorkspace();
  return (
    <Sheet title="Nobody else can approve this" light>
      <p>
        It needs a second person, and nobody else here may give that approval.{" "}
        {me.administers ? "You" : "An admin"} can add a supervisor, or let a typed reason stand in
        for the second person.
      </p>
      {me.administers && (
        <div className="row form-buttons">
          <Button run={() => showSettings("Policy")}>Allow a typed reason…</Button>
          <Button kind="strong" run={() => showSettings("People")}>
            Add a person…
          </Button>
        </div>
      )}
    </Sheet>
  );
}
