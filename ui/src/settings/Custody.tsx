import { act, call } from "../api/desk";
import type { CaseRow } from "../api/generated";
import { useWorkspace } from "../app/context";
import { moment } from "../format/time";
import { count } from "../format/words";
import { Button } from "../kit/Button";
import { dialog, FormDialog } from "../kit/dialogs";
import { Field } from "../kit/fields";
import { toast } from "../kit/toasts";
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
        const rows = await call("cases_to_erase", { whose: field("whose") });
        dialog.open(<EraseDialog rows={rows} />);
      }}
    >
      <Field label="Email address, or a case's id" name="whose" isRequired autoFocus />
    </FormDialog>
  );
}

function EraseDialog({ rows }: { rows: CaseRow[] }) {
  const cases = count(rows.length, "case");
  return (
    <FormDialog
      title={`Erase ${cases}?`}
      action={`Erase ${cases} for good`}
      submit={async () => {
        await act("erase", { cases: rows.map(({ id }) => id) });
        toast.done(`Erased ${cases}.`);
      }}
    >
      <ul className="rows">
        {rows.map(({ id, email, opened }) => (
          <li key={id} className="row">
            <strong className="grow clip">{email || id}</strong>
            <span className="small">{moment(opened)}</span>
          </li>
        ))}
      </ul>
      <p className="soft">
        This cannot be undone. Earlier backups and exports still hold the data.
      </p>
    </FormDialog>
  );
}
