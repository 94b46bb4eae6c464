import { useState } from "react";
import type { ChannelSource, ChannelStatus } from "../api/generated";
import { useWorkspace } from "../app/context";
import { Choice, Field, Tick } from "../kit/fields";
import { AddDialog, type Typed } from "./AddDialog";
import { channelKinds } from "./health";

const regions = { us: "United States", eu: "Europe", au: "Australia" };

interface Props {
  kind: "zendesk" | "intercom";
  known?: ChannelStatus;
  /** What this desk was last told of it. */
  before: Exclude<ChannelSource, { kind: "mailbox" }> | null;
}

export function AddHelpdesk({ kind, known, before }: Props) {
  const region = (["eu", "au"] as const).find((it) => before?.url?.includes(`.${it}.`)) ?? "us";
  const client = before?.kind === "zendesk" ? before.client_id : null;
  const { me } = useWorkspace();
  const [sets_status, setSetsStatus] = useState(known?.sets_status ?? false);
  const [leaves_notes, setLeavesNotes] = useState(known?.leaves_notes ?? false);
  // They hold for the whole team.
  const fixed = !!known && !me.administers;
  function describe(typed: Typed) {
    const tag = typed("tag");
    const source: ChannelSource =
      kind === "zendesk"
        ? { kind, url: typed("url") ?? "", client_id: typed("client_id"), tag }
        : { kind, url: typed("region"), tag };
    return { source, sets_status, leaves_notes };
  }
  return (
    <AddDialog
      title={`Add ${channelKinds[kind]}`}
      known={known}
      usualName={kind}
      inBrowser={kind === "zendesk"}
      describe={describe}
    >
      {kind === "zendesk" ? (
        <>
          <Field
            label="Zendesk's address"
            name="url"
            defaultValue={before?.url ?? known?.place.replace(/\/agent\/tickets\/$/, "")}
            placeholder="https://shop.zendesk.com"
            isRequired
            autoFocus
          />
          <Field
            label="OAuth client's identifier"
            name="client_id"
            defaultValue={client ?? ""}
            hint="In Admin Center, add a public OAuth client with the redirect http://127.0.0.1:18471/callback"
            isRequired
          />
        </>
      ) : (
        <>
          <Field
            label="Access token"
            name="secret"
            type="password"
            hint="That of a private app, from the Developer Hub. It is kept in this computer's keyring."
            autoFocus
          />
          <Choice label="Region" name="region" options={regions} initial={region} />
        </>
      )}
      <Field
        label="Tag"
        name="tag"
        defaultValue={before?.tag ?? ""}
        hint="Only tickets with this tag become cases. With none, a new channel takes every ticket."
      />
      <Tick checked={sets_status} onChange={setSetsStatus} disabled={fixed}>
        Have each ticket's status follow its case
      </Tick>
      <Tick checked={leaves_notes} onChange={setLeavesNotes} disabled={fixed}>
        Leave a private note for each refund and cancellation
      </Tick>
    </AddDialog>
  );
}
