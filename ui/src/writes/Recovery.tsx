import { RefreshCw } from "lucide-react";
import { act } from "../api/desk";
import type { WriteView } from "../api/generated";
import { useWorkspace } from "../app/context";
import { providerNames } from "../format/accounts";
import { count } from "../format/words";
import { Button } from "../kit/Button";
import { dialog, FormDialog } from "../kit/dialogs";
import { Choice, Field } from "../kit/fields";
import { toast } from "../kit/toasts";
import { announce } from "./decisions";
import { effectOf, whoseEffect } from "./describe";
import { TakeOverDialog } from "./TakeOverDialog";

export async function reconcile() {
  const open = (await act("reconcile", {})).filter(({ state }) => state === "unresolved");
  if (open.length === 0) toast.done("Checked. Every outcome is known.");
  else toast.failure(`Still unknown: ${count(open.length, "outcome")}.`);
}

/** Says how this write stands, whatever has become of other customers'. */
export async function reconcileOne(write: WriteView) {
  const now = (await act("reconcile", {})).find(({ id }) => id === write.id);
  if (!now) toast.done(`Checked with ${providerNames[write.provider]}.`);
  else if (now.state === "unresolved") toast.failure(`Still unknown: the ${whoseEffect(now)}.`);
  else announce([now]);
}

/** The ways out of an unknown outcome. */
export function Recovery({ write }: { write: WriteView }) {
  const { me } = useWorkspace();
  if (write.state !== "unresolved" || !me.works) return null;
  return (
    <div className="row wrap">
      <Button kind="strong" icon={RefreshCw} run={() => reconcileOne(write)}>
        Check with {providerNames[write.provider]}
      </Button>
      {write.next?.kind === "take_over" && (
        <Button run={() => dialog.open(<TakeOverDialog write={write} />)}>Take over…</Button>
      )}
      {me.supervises && write.matchable_refunds.length > 0 && (
        <Button run={() => dialog.open(<MatchDialog write={write} />)}>Match to a refund…</Button>
      )}
      {me.supervises && (
        <Button run={() => dialog.open(<AbandonDialog write={write} />)}>Abandon…</Button>
      )}
    </div>
  );
}

function MatchDialog({ write }: { write: WriteView }) {
  return (
    <FormDialog
      title={`Match the ${effectOf(write)}`}
      action="Record the match"
      submit={(field) => act("match_refund", { write: write.id, refund: field("refund") })}
    >
      <p>
        Choose the refund at {providerNames[write.provider]} that came of this request. Nothing is
        sent.
      </p>
      <Choice
        label="Refund"
        name="refund"
        options={Object.fromEntries(write.matchable_refunds.map((id) => [id, id]))}
      />
    </FormDialog>
  );
}

function AbandonDialog({ write }: { write: WriteView }) {
  return (
    <FormDialog
      title={`Abandon the ${effectOf(write)}`}
      action="Accept the risk and abandon"
      submit={(field) => act("abandon", { write: write.id, why: field("why") })}
    >
      <p>
        It may still have gone through. Abandoning it allows new refunds for this customer, who
        could then be paid twice. Counterfoil goes on watching for it.
      </p>
      <Field label="What did you check?" name="why" rows={3} isRequired autoFocus />
    </FormDialog>
  );
}
