import { useState } from "react";
import { call } from "../api/desk";
import type { CaFile, ChannelSource, ChannelStatus } from "../api/generated";
import { Button } from "../kit/Button";
import { Choice, Field } from "../kit/fields";
import { AddDialog, type Typed } from "./AddDialog";

const hosts = { google: "Gmail", microsoft: "Microsoft 365", other: "Another host" };
const signIns = { browser: "The browser (OAuth)", password: "A password" };

const servers = {
  google: { imap: "imap.gmail.com:993", smtp: "smtp.gmail.com:465" },
  microsoft: { imap: "outlook.office365.com:993", smtp: "smtp.office365.com:587" },
};

type Mailbox = Extract<ChannelSource, { kind: "mailbox" }>;

function hostOf(before: Mailbox | null): keyof typeof hosts {
  if (!before) return "google";
  const isAt = (host: keyof typeof servers) =>
    servers[host].imap === before.imap && servers[host].smtp === before.smtp;
  return before.oauth?.host ?? (["google", "microsoft"] as const).find(isAt) ?? "other";
}

/** `before` is what this desk was last told of it. */
export function AddMailbox({ known, before }: { known?: ChannelStatus; before: Mailbox | null }) {
  const [host, setHost] = useState(hostOf(before));
  const [signIn, setSignIn] = useState<keyof typeof signIns>(
    before && !before.oauth ? "password" : "browser",
  );
  const [ca, setCa] = useState<CaFile | null>(
    before?.ca ? { name: "the CA file from before", pem: before.ca } : null,
  );
  const oauthHost = host !== "other" && signIn === "browser" ? host : null;
  function describe(typed: Typed) {
    const own = { imap: typed("imap") ?? "", smtp: typed("smtp") ?? "" };
    const client_id = typed("client_id") ?? "";
    const source: ChannelSource = {
      kind: "mailbox",
      address: typed("address") ?? "",
      ...(host === "other" ? own : servers[host]),
      user: typed("user"),
      folder: typed("folder"),
      ca: ca?.pem ?? null,
      oauth: oauthHost && { host: oauthHost, client_id, tenant: typed("tenant") },
    };
    return { source, sets_status: null, leaves_notes: null };
  }
  return (
    <AddDialog
      title="Add a mailbox"
      known={known}
      usualName="support"
      inBrowser={oauthHost !== null}
      describe={describe}
    >
      <Field label="Address" name="address" defaultValue={known?.place} isRequired autoFocus />
      <div className="columns">
        <Choice label="Hosted by" options={hosts} value={host} onChange={setHost} />
        {host !== "other" && (
          <Choice label="Sign in with" options={signIns} value={signIn} onChange={setSignIn} />
        )}
      </div>
      {host === "other" && (
        <div className="columns">
          <Field
            label="IMAP server"
            name="imap"
            defaultValue={before?.imap}
            placeholder="mail.example.com:993"
            isRequired
          />
          <Field
            label="SMTP server"
            name="smtp"
            defaultValue={before?.smtp}
            placeholder="mail.example.com:465"
            isRequired
          />
        </div>
      )}
      {/* Keyed, so that a secret typed for one host is never sent to another. */}
      <div className="columns" key={`${host} ${signIn}`}>
        {oauthHost && (
          <Field
            label="OAuth client ID"
            name="client_id"
            defaultValue={before?.oauth?.client_id}
            isRequired
          />
        )}
        {oauthHost === "google" && <Field label="Client secret" name="secret" type="password" />}
        {oauthHost === "microsoft" && (
          <Field
            label="Tenant (optional)"
            name="tenant"
            defaultValue={before?.oauth?.tenant ?? ""}
          />
        )}
        {!oauthHost && (
          <Field
            label={host === "google" ? "App password" : "Password"}
            name="secret"
            type="password"
            hint="It is kept in this computer's keyring, and is never shown again."
          />
        )}
      </div>
      <details>
        <summary className="small">User name, folder and certificates</summary>
        <div className="stack">
          <div className="columns">
            <Field
              label="User name"
              name="user"
              defaultValue={before?.user ?? ""}
              placeholder="The address"
            />
            <Field
              label="Folder"
              name="folder"
              defaultValue={before?.folder ?? ""}
              placeholder="INBOX"
            />
          </div>
          <div className="row">
            <span className="grow clip soft">
              {ca ? `Also trusts ${ca.name}` : "Trusts this computer's certificate authorities"}
            </span>
            <Button run={() => (ca ? setCa(null) : call("choose_ca_file", {}).then(setCa))}>
              {ca ? "Remove the file" : "Add a CA file…"}
            </Button>
          </div>
        </div>
      </details>
    </AddDialog>
  );
}
