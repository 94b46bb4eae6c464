import { useState } from "react";
import { act, useDesk } from "../api/desk";
import type { CaseRow } from "../api/generated";
import { showCase } from "../app/context";
import { caseStates } from "../format/words";
import { Age } from "../kit/Age";
import { Badge } from "../kit/Badge";
import { Button } from "../kit/Button";
import { dialog, FormDialog } from "../kit/dialogs";
import { Field } from "../kit/fields";
import { addressIn } from "./address";

export function NewCase() {
  const [message, setMessage] = useState("");
  const [typed, setTyped] = useState<string | null>(null);
  const email = typed ?? addressIn(message);
  const query = { filter: "all", state: null, search: null, email, limit: 3, offset: 0 } as const;
  const found = useDesk("cases", { query }).data;
  const existing = (email && found) || [];
  async function addTo({ id }: CaseRow) {
    if (message.trim()) await act("say", { id, message });
    showCase(id);
    dialog.close();
  }
  return (
    <FormDialog
      title="New case"
      action={existing.length > 0 ? "Open a separate case" : "Open and investigate"}
      minor={existing.length > 0}
      submit={async () => showCase(await act("open_case", { email, message }))}
    >
      <Field
        label="The customer's message"
        placeholder="Paste it here. Card numbers are masked before it is stored."
        rows={7}
        value={message}
        onChange={setMessage}
        isRequired
        autoFocus
      />
      <Field label="Their email address" value={email} onChange={setTyped} isRequired />
      {existing.length > 0 && <h3>This customer has written before</h3>}
      {existing.map((row, place) => (
        <div key={row.id} className="row existing">
          <div className="grow">
            <p className="clip" dir="auto">
              {row.preview}
            </p>
            <p className="row small">
              <Badge bare look={caseStates[row.state]} /> <Age of={row.opened} ago />
            </p>
          </div>
          <Button kind={place === 0 ? "strong" : "plain"} run={() => addTo(row)}>
            {message.trim() ? "Add to this case" : "Show this case"}
          </Button>
        </div>
      ))}
    </FormDialog>
  );
}
