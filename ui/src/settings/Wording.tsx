import { Plus } from "lucide-react";
import { useState } from "react";
import { act, useDesk } from "../api/desk";
import type { Language } from "../api/generated";
import { useWorkspace } from "../app/context";
import { languages } from "../format/languages";
import { Button } from "../kit/Button";
import { dialog, FormDialog } from "../kit/dialogs";
import { Choice, Field, Tick } from "../kit/fields";
import { Notice } from "../kit/Notice";
import { choose, Setting, useSettings } from "./Setting";

const SAVED = "reply.saved.";

export function Wording() {
  const { me } = useWorkspace();
  const settings = useSettings();
  return (
    <>
      <div className="columns">
        <Choice
          label="If the customer's language is unclear"
          options={languages}
          value={(settings["reply.language"] ?? "en") as Language}
          onChange={(language) => choose("reply.language", language)}
          disabled={!me.administers}
        />
        <Setting name="reply.time_zone" label="Time zone for dates" />
      </div>
      <Tick
        checked={settings["reply.references"] !== "false"}
        onChange={(checked) => choose("reply.references", String(checked))}
        disabled={!me.administers}
      >
        End with a line of payment references
      </Tick>
      <Phrases />
      <SavedReplies />
      <Setting name="reply.tone" label="Notes on tone" rows={3} hint="For Claude alone." />
      <Setting
        name="mail.team"
        label="Your team's addresses or domains"
        hint="Mail from them opens no case, and what they forward belongs to the customer."
      />
    </>
  );
}

function Phrases() {
  const [language, setLanguage] = useState<Language>("en");
  const name = (phrase: string) => `reply.${phrase}${language === "en" ? "" : `.${language}`}`;
  return (
    <div className="columns wording">
      <div className="stack">
        <Choice label="Wording in" options={languages} value={language} onChange={setLanguage} />
        <div className="stack" key={language}>
          <Setting name={name("greeting")} label="Greeting" hint="Such as: Hi {first_name}," />
          <Setting name={name("refund_timeline")} label="A refund shows within" />
          <Setting name={name("hold_timeline")} label="A released hold goes within" />
          <Setting
            name={name("closing")}
            label="Last paragraph"
            rows={2}
            hint="It is checked like any other."
          />
          <Setting name={name("signature")} label="Signature" rows={2} />
        </div>
      </div>
      <Preview language={language} />
    </div>
  );
}

function Preview({ language }: { language: Language }) {
  const reply = useDesk("preview", { language }).data;
  if (!reply) return null;
  const blocks = reply.verdict === "block";
  return (
    <section className="card card-part stack" aria-label="Preview">
      <p className="small">Preview, for a made-up customer</p>
      <p className="prose" lang={language}>
        {reply.text}
      </p>
      {reply.verdict !== "pass" && (
        <Notice tone={blocks ? "bad" : "warn"}>
          {blocks ? "Drafts like this are blocked at" : "Agents will have to confirm"}{" "}
          <q>{reply.problems.find((it) => it.verdict === reply.verdict)?.sentence}</q>
        </Notice>
      )}
    </section>
  );
}

function SavedReplies() {
  const { me } = useWorkspace();
  const names = Object.keys(useSettings()).filter((name) => name.startsWith(SAVED));
  return (
    <>
      {names.map((name) => (
        <Setting
          key={name}
          name={name}
          label={`Saved reply: ${name.slice(SAVED.length)}`}
          rows={3}
          hint="Empty it to remove it."
        />
      ))}
      {me.administers && (
        <Button kind="link" icon={Plus} run={() => dialog.open(<SavedDialog taken={names} />)}>
          Add a saved reply
        </Button>
      )}
    </>
  );
}

function SavedDialog({ taken }: { taken: string[] }) {
  async function save(field: (name: string) => string) {
    const key = SAVED + field("name").trim().toLowerCase();
    if (taken.includes(key)) throw new Error("A saved reply has that name already.");
    await act("set_setting", { key, value: field("text") });
  }
  return (
    <FormDialog title="Add a saved reply" action="Save it" submit={save}>
      <Field label="Name" name="name" isRequired autoFocus />
      <Field
        label="Text"
        name="text"
        rows={5}
        isRequired
        hint="Agents insert it from the editor, where it is checked like any other text."
      />
    </FormDialog>
  );
}
