import { useState } from "react";
import { act } from "../api/desk";
import { screen, selectedCase } from "../app/context";
import { Button } from "../kit/Button";
import { Form } from "../kit/Form";
import { Field } from "../kit/fields";
import { NewPassphrase, newPassphrase } from "../settings/passphrase";
import { DatabaseFields, readDatabase } from "./database";

/** Joins a team, or makes one. Its first admin then goes through the steps of going live. */
export function TeamUp() {
  const [making, setMaking] = useState(false);
  async function submit(field: (name: string) => string) {
    const [database, name] = [readDatabase(field), field("name")];
    selectedCase.set(null);
    if (making) await act("create_team", { database, name, passphrase: newPassphrase(field) });
    else await act("join_team", { database, name, passphrase: field("passphrase") });
    screen.set(making ? "go-live" : "inbox");
  }
  return (
    <main className="scroll">
      <div className="settings wizard">
        <h1>{making ? "Set up a team" : "Join a team"}</h1>
        <p className="soft">
          A team shares its cases, people and policy through one database. Keys stay on each desk.
        </p>
        <Form
          key={String(making)}
          action={making ? "Create the team" : "Join the team"}
          submit={submit}
          beside={
            <>
              <Button kind="link" run={() => setMaking(!making)}>
                {making ? "Join one that exists" : "Set up a new team"}
              </Button>
              <span className="grow" />
              <Button run={() => screen.set("inbox")}>Back</Button>
            </>
          }
        >
          <DatabaseFields making={making} />
          <Field label="Your name" name="name" isRequired />
          {making ? (
            <NewPassphrase />
          ) : (
            <Field label="Passphrase" name="passphrase" type="password" isRequired />
          )}
        </Form>
      </div>
    </main>
  );
}
