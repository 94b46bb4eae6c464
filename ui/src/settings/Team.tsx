import { act, useDesk } from "../api/desk";
import type { TeamView } from "../api/generated";
import { useWorkspace } from "../app/context";
import { Button } from "../kit/Button";
import { copy } from "../kit/copy";
import { dialog, FormDialog } from "../kit/dialogs";
import { Field } from "../kit/fields";
import { Loaded } from "../kit/States";
import { toast } from "../kit/toasts";
import { DatabaseFields, readDatabase } from "../welcome/database";
import { Row } from "./Row";

export function Team() {
  return (
    <Loaded query={useDesk("team", {})}>
      {(team) => (team ? <Facts {...team} /> : <Alone />)}
    </Loaded>
  );
}

function Alone() {
  const { me } = useWorkspace();
  return (
    <>
      <p className="soft">
        This workspace is on this computer alone. In a team each person has a desk of their own, and
        a PostgreSQL database enforces who may do what.
      </p>
      {me.administers && (
        <div className="row">
          <Button run={() => dialog.open(<MoveDialog />)}>Move into a team…</Button>
        </div>
      )}
    </>
  );
}

function MoveDialog() {
  async function move(field: (name: string) => string) {
    await act("move_to_team", { database: readDatabase(field), passphrase: field("passphrase") });
    toast.done("Moved. Give each colleague a new passphrase under People.");
  }
  return (
    <FormDialog title="Move into a team" action="Move and seal this workspace" submit={move}>
      <p>
        Every case, person and setting moves. The copy on this computer is then sealed against
        changes, and everyone else needs a new passphrase.
      </p>
      <DatabaseFields making />
      <Field label="Your passphrase" name="passphrase" type="password" isRequired />
    </FormDialog>
  );
}

function Facts({ url, tls, account, logins }: TeamView) {
  const { me } = useWorkspace();
  return (
    <ul className="rows">
      <Row
        title="Database"
        about={
          <>
            <code>{url}</code>
            <br />
            {tls ? "Over verified TLS" : "On this computer"}, as <code>{logins[me.name]}</code>.
          </>
        }
      >
        <Button run={() => copy(url)}>Copy the address</Button>
      </Row>
      <Row
        title="Stripe account"
        about={
          account
            ? `The team works on ${account}. Any other key is refused.`
            : "None yet. The first key that is used decides."
        }
      >
        {me.administers && <Button run={() => dialog.open(<BindDialog />)}>Change…</Button>}
      </Row>
    </ul>
  );
}

function BindDialog() {
  const bind = () => act("bind_account", {}).then((it) => toast.done(`The team works on ${it}.`));
  return (
    <FormDialog title="Change the Stripe account" action="Use this desk's account" submit={bind}>
      <p>
        The team will work on the account and mode of this desk's Stripe key. Every other desk then
        needs a key of that account.
      </p>
    </FormDialog>
  );
}
