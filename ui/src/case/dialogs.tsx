import { act, useDesk } from "../api/desk";
import type { CaseId, Step } from "../api/generated";
import { FormDialog, Sheet } from "../kit/dialogs";
import { Field } from "../kit/fields";
import { Loaded } from "../kit/States";

const kinds = {
  note: {
    title: "Internal note",
    hint: "Only your team sees it: not the customer, and not Claude.",
    action: "Add the note",
  },
  say: {
    title: "The customer's follow-up",
    hint: "Any write that has not been sent is withdrawn, and the case is looked at again.",
    action: "Add and investigate",
  },
  instruct: {
    title: "Instruction",
    hint: "Claude reads it and carries on. The playbook follows its own rules, whatever it says.",
    action: "Instruct and continue",
  },
};

export function WordsDialog({ id, kind }: { id: CaseId; kind: keyof typeof kinds }) {
  const { title, hint, action } = kinds[kind];
  return (
    <FormDialog
      title={title}
      action={action}
      submit={(field) => act(kind, { id, message: field("message") })}
    >
      <Field label="Text" name="message" rows={6} hint={hint} isRequired autoFocus />
    </FormDialog>
  );
}

export function CloseDialog({ id }: { id: CaseId }) {
  return (
    <FormDialog
      title="Close this case?"
      action="Close the case"
      submit={() => act("close", { id })}
    >
      <p>The run stops, and any write that has not been sent is withdrawn.</p>
    </FormDialog>
  );
}

export function RecordSheet({ id, step }: { id: CaseId; step: Step }) {
  return (
    <Sheet title={`Record ${step.seq}: ${step.title}`} wide light>
      <Loaded query={useDesk("event", { id, seq: step.seq })}>{(json) => <pre>{json}</pre>}</Loaded>
    </Sheet>
  );
}
