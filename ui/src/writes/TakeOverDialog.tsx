import { act } from "../api/desk";
import type { WriteView } from "../api/generated";
import { FormDialog } from "../kit/dialogs";
import { announce } from "./decisions";
import { effectOf, titleOf } from "./describe";

export function TakeOverDialog({ write }: { write: WriteView }) {
  return (
    <FormDialog
      title="Take over from another desk"
      action={`Send the ${effectOf(write)} from here`}
      submit={() => act("take_over", { write: write.id }).then((it) => announce([it]))}
    >
      <p>
        <strong>{titleOf(write)}</strong> for {write.email} was approved at another desk. This one
        looks for it in its account first, and sends it only if it is not there and its approvals
        still hold. The other desk can then no longer send it.
      </p>
    </FormDialog>
  );
}
