import { Check, Plus, TriangleAlert } from "lucide-react";
import { useState } from "react";
import { act, probeAgain, useProbe } from "../api/desk";
import type { AccountSource, AccountStatus, ProviderKind } from "../api/generated";
import { useWorkspace } from "../app/context";
import { accountOf, providerNames } from "../format/accounts";
import { Badge } from "../kit/Badge";
import { Button } from "../kit/Button";
import { dialog, FormDialog } from "../kit/dialogs";
import { Field, Tick } from "../kit/fields";
import { Notice } from "../kit/Notice";
import { Loaded } from "../kit/States";
import { toast } from "../kit/toasts";
import { showSettings } from "./view";

export function Accounts() {
  const { me, mode, team } = useWorkspace();
  // In a team, each person connects their own desk.
  const keeper = mode !== "practice" && (team ? me.works : me.administers);
  const query = useProbe("accounts", {});
  return (
    <>
      <p className="soft">
        Every case looks in all of these, so an order that was paid in two places is found.
        {mode === "practice" && " A real account needs a live workspace."}
      </p>
      <Loaded query={query}>
        {(accounts) => (
          <>
            {accounts.length > 0 && (
              <ul className="rows" aria-label="Accounts">
                {accounts.map((it) => (
                  <Account key={it.name} account={it} keeper={keeper} />
                ))}
              </ul>
            )}
            {keeper && <Additions hasStripe={accounts.some((it) => it.provider === "stripe")} />}
          </>
        )}
      </Loaded>
    </>
  );
}

export function AddPayPal() {
  return (
    <Button icon={Plus} run={() => dialog.open(<AddDialog provider="paypal" />)}>
      Add PayPal
    </Button>
  );
}

function Additions({ hasStripe }: { hasStripe: boolean }) {
  return (
    <div className="row wrap">
      <AddPayPal />
      <Button
        icon={Plus}
        run={() =>
          hasStripe ? dialog.open(<AddDialog provider="stripe" />) : showSettings("Keys")
        }
      >
        {hasStripe ? "Add another Stripe account" : "Add Stripe"}
      </Button>
    </div>
  );
}

function Account({ account, keeper }: { account: AccountStatus; keeper: boolean }) {
  const { me, mode } = useWorkspace();
  const { name, provider, problem, added, invoice_prefix } = account;
  const facts = [
    mode === "practice" && !added && "Made up",
    mode !== "practice" && account.mode === "live" && "Real money",
    mode !== "practice" && account.mode === "test" && "Test payments",
    invoice_prefix && `order numbers follow ${invoice_prefix}`,
  ];
  const connect = () =>
    added ? dialog.open(<AddDialog provider={provider} known={account} />) : showSettings("Keys");
  return (
    <li className="stack tight">
      <div className="row">
        <strong className="clip">{accountOf({ account: name, provider })}</strong>
        <Badge
          look={
            problem
              ? { words: "Not working", tone: "bad", icon: TriangleAlert }
              : { words: "Working", tone: "good", icon: Check }
          }
        />
        <span className="grow" />
        {keeper && <Button run={connect}>{added ? "Connect again…" : "Change the key"}</Button>}
        {keeper && (added || me.administers) && (
          <Button label={`Remove ${name}`} run={() => dialog.open(<RemoveDialog name={name} />)}>
            Remove
          </Button>
        )}
      </div>
      <p className="soft">{facts.filter(Boolean).join(" · ")}</p>
      {problem && <Notice tone="warn">{problem}</Notice>}
    </li>
  );
}

function AddDialog({ provider, known }: { provider: ProviderKind; known?: AccountStatus }) {
  const { mode } = useWorkspace();
  const [sandbox, setSandbox] = useState(mode === "test");
  async function add(field: (name: string) => string) {
    const base_url = field("base_url") || null;
    const source: AccountSource =
      provider === "stripe"
        ? { provider, base_url }
        : {
            provider,
            base_url,
            sandbox,
            client_id: field("client_id"),
            invoice_prefix: field("invoice_prefix"),
          };
    const account = { name: known?.name ?? field("name"), source };
    const name = await act("add_account", { account, secret: field("secret") || null });
    probeAgain();
    toast.done(
      `${accountOf({ account: name, provider })} answers. Every case now looks there too.`,
    );
  }
  const kept = "It is kept in this computer's keyring.";
  return (
    <FormDialog
      title={known ? `Connect ${known.name}` : `Add a ${providerNames[provider]} account`}
      action="Try it and add it"
      submit={add}
    >
      {!known && (
        <Field
          label="Name"
          name="name"
          defaultValue={provider === "paypal" ? "paypal" : ""}
          hint="What your team calls it, such as eu-shop."
          isRequired
          autoFocus={provider === "stripe"}
        />
      )}
      {provider === "stripe" ? (
        <Field label="Key" name="secret" type="password" hint={kept} autoFocus={!!known} />
      ) : (
        <>
          <Field
            label="Client ID"
            name="client_id"
            defaultValue={known?.client_id ?? ""}
            hint="From an app in PayPal's developer dashboard, with Transaction Search switched on."
            isRequired
            autoFocus
          />
          <Field label="Secret" name="secret" type="password" hint={kept} />
          <Field
            label="Invoice prefix"
            name="invoice_prefix"
            defaultValue={known?.invoice_prefix ?? ""}
            placeholder="WC-"
            hint="What your shop puts before an order's number at PayPal. With it, an order is found even if it was paid under another address."
          />
          <Tick checked={sandbox} onChange={setSandbox}>
            This app is in PayPal's sandbox
          </Tick>
        </>
      )}
      <details>
        <summary className="small">Another address</summary>
        <Field
          label={`${providerNames[provider]}'s address`}
          name="base_url"
          hint="Leave it empty, unless you were given one. The secret is sent there."
        />
      </details>
    </FormDialog>
  );
}

function RemoveDialog({ name }: { name: string }) {
  const { me } = useWorkspace();
  async function remove() {
    const forAll = await act("remove_account", { name }).finally(probeAgain);
    toast.done(`Removed ${name}${forAll ? "" : " from this desk"}. Its cases stay.`);
  }
  return (
    <FormDialog title={`Remove ${name}?`} action="Remove it" submit={remove}>
      <p>
        {me.administers
          ? "No case looks there any longer, so a second payment there goes unseen."
          : "This desk can no longer read it, and says so in every case. Your colleagues' desks go on."}
      </p>
    </FormDialog>
  );
}
