import { type ReactNode, useState } from "react";
import { act } from "../api/desk";
import { screen, selectedCase } from "../app/context";
import { Button } from "../kit/Button";
import { Form } from "../kit/Form";
import { Field } from "../kit/fields";
import { AddPayPal } from "../settings/Accounts";
import { Checks } from "../settings/Checks";
import { Keys } from "../settings/Keys";
import { People } from "../settings/People";
import { NewPassphrase, newPassphrase } from "../settings/passphrase";
import { Limits, Model, Solo } from "../settings/rules";

const steps = [
  {
    title: "Paste your keys",
    body: (
      <>
        <Keys />
        <div className="row">
          <p className="soft grow">Does the shop take PayPal, beside Stripe or instead of it?</p>
          <AddPayPal />
        </div>
      </>
    ),
  },
  { title: "Choose who drafts", body: <Model /> },
  { title: "Set the agents' limits", body: <Limits /> },
  {
    title: "Who else will approve?",
    body: (
      <>
        <People />
        <Solo />
      </>
    ),
  },
  { title: "Test the connections", body: <Checks /> },
];

const leave = () => screen.set("inbox");

function Page({ number, title, children }: { number: number; title: string; children: ReactNode }) {
  return (
    <main className="scroll">
      <div className="settings wizard">
        <p className="eyebrow">
          Go live · step {number} of {steps.length + 1}
        </p>
        <h1>{title}</h1>
        {children}
      </div>
    </main>
  );
}

/** The first step makes the workspace. The others are pages of Settings, in a useful order. */
export function GoLive({ created }: { created?: boolean }) {
  const [place, setPlace] = useState(0);
  const step = steps[place];
  async function create(field: (name: string) => string) {
    selectedCase.set(null);
    await act("create_live", { admin: field("name"), passphrase: newPassphrase(field) });
  }
  if (!created || !step) {
    return (
      <Page number={1} title="Create the admin">
        <p className="soft">The admin adds people, keys and limits. Practice stays as it is.</p>
        <Form
          action="Create the workspace"
          submit={create}
          beside={<Button run={leave}>Back</Button>}
        >
          <Field label="Your name" name="name" isRequired autoFocus />
          <NewPassphrase />
        </Form>
      </Page>
    );
  }
  const last = place === steps.length - 1;
  return (
    <Page number={place + 2} title={step.title}>
      {step.body}
      <div className="row form-buttons">
        {place > 0 && <Button run={() => setPlace(place - 1)}>Back</Button>}
        <Button kind="strong" run={last ? leave : () => setPlace(place + 1)}>
          {last ? "Open the inbox" : "Continue"}
        </Button>
      </div>
    </Page>
  );
}
