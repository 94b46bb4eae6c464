import { useState } from "react";
import { act, call } from "../api/desk";
import type { CaseId, Erasure } from "../api/generated";
import { useWorkspace } from "../app/context";
import { moment } from "../format/time";
import { count } from "../format/words";
import { Button } from "../kit/Button";
import { dialog, FormDialog } from "../kit/dialogs";
import { Field, Tick } from "../kit/fields";
import { toast } from "../kit/toasts";
import { forgetDraftsOf } from "../reply/unsaved";
import { Row } from "./Row";

export function Custody() {
  const { me } = useWorkspace();
  const backUp = async () => {
    const file = await call("back_up", {});
    if (file) toast.done(`Backed up to ${file}.`);
  };
  return (
    <ul className="rows">
      <Row
        title="Backup"
        about={
          <>
            One unencrypted file with every case and person, and no key. To go back to it, close
            this window and run <code>counterfoil restore FILE</code>.
          </>
        }
      >
        {me.administers && <Button run={backUp}>Back up now</Button>}
      </Row>
      <Row
        title="Erasure"
        about="Removes a customer's addresses, cards and words for good. The record of money stays."
      >
        {me.administers && (
          <Button run={() => dialog.open(<WhoseDialog />)}>Erase a customer</Button>
        )}
      </Row>
    </ul>
  );
}

function WhoseDialog() {
  return (
    <FormDialog
      title="Erase a customer"
      action="Find their cases"
      submit={async (field) => {
        const found = await call("erasure_of", { whose: field("whose") });
        dialog.open(<EraseDialog {...found} />);
      }}
    >
      <Field label="Email address, or a case's id" name="whose" isRequired autoFocus />
    </FormDialog>
  );
}

function EraseDialog({ cases, mentions }: Erasure) {
  const [ticked, setTicked] = useState<CaseId[]>([]);
  const ids = [...cases.map(({ id }) => id), ...ticked];
  const number = count(ids.length, "case");
  async function erase() {
    if (ids.length === 0) throw new Error("Tick the cases to erase.");
    await act("erase", { cases: ids });
    ids.forEach(forgetDraftsOf);
    toast.done(`Erased ${number}.`);
  }
  const tick = (id: CaseId, on: boolean) =>
    setTicked(on ? [...ticked, id] : ticked.filter((it) => it !== id));
  return (
    <FormDialog title="Erase this customer?" action={`Erase ${number} for good`} submit={erase}>
      {cases.length === 0 ? (
        <p>They have no case of their own.</p>
      ) : (
        <ul className="rows">
          {cases.map(({ id, email, opened }) => (
            <li key={id} className="row">
              <strong className="grow clip">{email || id}</strong>
              <span className="small">{moment(opened)}</span>
            </li>
          ))}
        </ul>
      )}
      {mentions.length > 0 && (
        <>
          <p>
            The address also occurs in other people's cases. Erasing one of these erases that
            person's words too.
          </p>
          <ul className="rows">
            {mentions.map(({ id, email, opened }) => (
              <li key={id} className="row">
                <Tick checked={ticked.includes(id)} onChange={(on) => tick(id, on)}>
                  {email || id}
                </Tick>
                <span className="small push">{moment(opened)}</span>
              </li>
            ))}
          </ul>
        </>
      )}
      <p className="soft">
        This cannot be undone. Earlier backups and exports still hold the data.
      </p>
    </FormDialog>
  );
}
