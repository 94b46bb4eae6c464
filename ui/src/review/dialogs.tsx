import { act } from "../api/desk";
import type { CaseId } from "../api/generated";
import { FormDialog } from "../kit/dialogs";
import { Choice, Field } from "../kit/fields";
import { toast } from "../kit/toasts";

const scores = {
  1: "1 · Poor: the customer or the money came to harm",
  2: "2 · Wrong in something that matters",
  3: "3 · Acceptable",
  4: "4 · Good",
  5: "5 · Nothing to mend",
};

export function ScoreDialog({ id }: { id: CaseId }) {
  return (
    <FormDialog
      title="Score this case"
      action="Mark as reviewed"
      submit={(field) =>
        act("review", { id, score: Number(field("score")), comment: field("comment") }).then(() =>
          toast.done("Reviewed."),
        )
      }
    >
      <Choice label="Score" name="score" options={scores} autoFocus />
      <Field label="Comment" name="comment" rows={4} hint="Optional. It stays on the record." />
    </FormDialog>
  );
}

export function CommentDialog({ id, seq }: { id: CaseId; seq: number }) {
  return (
    <FormDialog
      title={`Comment on step ${seq}`}
      action="Add the comment"
      submit={(field) => act("comment_on_step", { id, seq, text: field("text") })}
    >
      <Field label="Comment" name="text" rows={5} isRequired autoFocus />
    </FormDialog>
  );
}
