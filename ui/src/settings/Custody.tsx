import { act, call } from "../api/desk";
import type { CaseRow } from "../api/generated";
import { useWorkspace } from "../app/context";
import { moment } from "../format/time";
import { Button } from "../kit/Button";
import { dialog, FormDialog } from "../kit/dialogs";
import { Field } from "../kit/fields";
import { toast } from "../kit/toasts";

export function Custody() {
  const { me } = useWorkspace();
  const backUp = async () => {
    const file = await call("back_up", {});
    if (file) toast.done(`Backed up to ${file}.`);
  };
  return (
    <ul className="rows">
      <li className="row">
        <div className="grow">
          <strong>Backup</strong>
          <p className="soft">
            One unencrypted file with every case and person, and no key. To go back to it, close
            this window and run <code>counterfoil restore FILE</code>.
          </p>
        </div>
        {me.administers && <Button run={backUp}>Back up now</Button>}
      </li>
      <li className="row">
        <div className="grow">
          <strong>Erasure</strong>
          <p className="soft">
            Removes a customer's addresses, cards and words for good. The record of money stays.
          </p>
        </div>
        {me.administers && (
          <Button run={() => dialog.open(<WhoseDialog />)}>Erase a customer</Button>
        )}
      </li>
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
  const cases = rows.length === 1 ? "1 case" : `${rows.length} cases`;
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
