import { act } from "../api/desk";
import type { WriteView } from "../api/generated";
import { useWorkspace } from "../app/context";
import { providersHave } from "../format/accounts";
import { Button } from "../kit/Button";
import { FormDialog, Sheet } from "../kit/dialogs";
import { Field, Choice as Pick } from "../kit/fields";
import { toast } from "../kit/toasts";
import { showSettings } from "../settings/view";
import { approveWords, type Choice } from "./choice";
import { courseOf, effectOf, titleOf, whoseEffect, whoseEffects } from "./describe";
import { rulesOf } from "./Grounds";

interface Props {
  choice: Choice;
}

/** Says how an approval ended, since in the queue its card has gone by then. */
export function announce(writes: WriteView[]) {
  const waiting = writes.filter(({ state }) => state === "proposed");
  // What follows a cancellation may be approved while the cancellation itself still waits.
  const isHeld = ({ state, after }: WriteView) =>
    state === "prepared" && waiting.some(({ id }) => id === after);
  const troubled = writes.find(
    (it) => !["confirmed", "proposed"].includes(it.state) && !isHeld(it),
  );
  if (writes.some(({ passed_on }) => passed_on)) {
    toast.done("This desk's key can only read, so a supervisor sends it.");
  } else if (troubled) {
    const why = troubled.why ?? "See Refunds.";
    toast.failure(`The ${whoseEffect(troubled)} is not confirmed. ${why}`);
  } else if (waiting.length > 0) toast.done("Approved. It waits for a second person.");
  else toast.done(`${providersHave(writes)} the ${whoseEffects(writes)}.`);
}

function announceGoing({ going }: Choice, writes: WriteView[]) {
  announce(writes.filter((write) => going.some(({ id }) => id === write.id)));
}

export async function approve(choice: Choice, solo_reason: string | null) {
  announceGoing(choice, await act("approve", { remedy: choice.remedy, solo_reason }));
}

export function RejectDialog({ choice: { shown, remedy } }: Props) {
  const [only] = shown.length === 1 ? shown : [];
  return (
    <FormDialog
      title={only ? `Reject the ${effectOf(only)}` : `Reject all ${shown.length} changes`}
      action="Reject"
      submit={async (field) => {
        await act("reject", { remedy, why: field("why") });
        toast.done(`Rejected the ${whoseEffects(shown)}. Nothing was sent.`);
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

/** The dialog covers the card, so it says again what is being approved. */
function Summary({ choice: { shown, going } }: Props) {
  return (
    <>
      <div>
        <p className="small">For {shown[0]?.email || "a customer with no address"}</p>
        <ul>
          {shown.map((write) => (
            <li key={write.id}>
              {going.includes(write) ? (
                <>
                  <strong>{titleOf(write)}</strong>
                  {write.cancellation && <p className="soft">{courseOf(write.cancellation)}</p>}
                </>
              ) : (
                <span className="soft">Left out: {effectOf(write)}</span>
              )}
            </li>
          ))}
        </ul>
      </div>
      <p>{rulesOf(going).join(" ")}</p>
    </>
  );
}

export function SoloDialog({ choice }: Props) {
  return (
    <FormDialog
      title="Approve without a second person"
      action={approveWords(choice)}
      submit={(field) => approve(choice, field("reason"))}
    >
      <Summary choice={choice} />
      <Field label="Your reason, for the record" name="reason" rows={3} isRequired autoFocus />
    </FormDialog>
  );
}

export function SecondDialog({ choice, people }: Props & { people: string[] }) {
  const { me, mode } = useWorkspace();
  if (people.length === 0) return <NobodyElse />;
  async function submit(field: (name: string) => string) {
    const second = { name: field("name"), passphrase: field("passphrase") || null };
    announceGoing(choice, await act("approve_as", { remedy: choice.remedy, ...second }));
  }
  return (
    <FormDialog
      title="Second approval at this screen"
      action={approveWords(choice)}
      submit={submit}
    >
      <Summary choice={choice} />
      <Pick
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
