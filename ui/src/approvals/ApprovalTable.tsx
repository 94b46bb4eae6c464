import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Stamp } from "lucide-react";
import { useRef, useState } from "react";
import { act, deskQuery, useDesk } from "../api/desk";
import type { WriteView } from "../api/generated";
import { showCase, useWorkspace } from "../app/context";
import { type Scope, within } from "../backlog/scope";
import { CaseLink } from "../case/CaseLink";
import { useCommands } from "../commands/registry";
import { keysFor } from "../commands/shortcuts";
import { accountOf, FIRST_ACCOUNT } from "../format/accounts";
import { money } from "../format/money";
import { count, shortId, writeKinds, writeStates } from "../format/words";
import { Badge } from "../kit/Badge";
import { Button } from "../kit/Button";
import { dialog, Sheet } from "../kit/dialogs";
import { NextButton } from "../kit/NextButton";
import { Notice } from "../kit/Notice";
import { type Layout, PickTable } from "../kit/PickTable";
import { Prose } from "../kit/Prose";
import { Empty, Loaded } from "../kit/States";
import { useSettled } from "../kit/useSettled";

export function lookOf(writes: WriteView[]) {
  const needs = writes.flatMap((write) => write.needs);
  const places = [
    needs.includes("agent") && "an agent",
    needs.includes("supervisor") && "a supervisor",
  ];
  const who = places.filter(Boolean).join(" and ");
  const words = who ? `Needs ${who}` : "Held back";
  const unpaid = writes.some((write) => write.needs_payer);
  return { ...writeStates.proposed, words: unpaid ? "Needs a payer" : words };
}

export function NothingWaits() {
  return (
    <Empty icon={Stamp} title="Nothing waits for approval">
      <p>A refund, hold or cancellation that waits for a decision appears here.</p>
    </Empty>
  );
}

const layout: Layout<WriteView> = {
  label: "Waiting for approval",
  idOf: (write) => write.id,
  nameOf: (write) => `${write.shown} for ${write.email}`,
  mayPick: (write) => write.next?.kind === "approve",
  onlyByItself: (write) => write.new_words.length > 0,
  columns: [
    {
      title: "Customer",
      cell: (write) => (
        <>
          <CaseLink id={write.case}>{write.email || write.case}</CaseLink>
          <p className="small clip">
            {[write.card_words, write.order && `Order ${write.order}`].filter(Boolean).join(" · ")}
          </p>
          {write.new_words.length > 0 && (
            <div className="row-caution" data-tone="warn">
              <strong>Wrote again</strong>
              <Prose text={write.new_words.join("\n\n")} />
            </div>
          )}
        </>
      ),
    },
    {
      title: "Payment",
      width: "29%",
      cell: ({ payment, keeps, account, provider }) => (
        <>
          {account !== FIRST_ACCOUNT && <strong>{accountOf({ account, provider })} </strong>}
          <code>{payment}</code>
          {keeps && (
            <p className="small" title={keeps}>
              keeps <code>{shortId(keeps)}</code>
            </p>
          )}
        </>
      ),
    },
    {
      title: "Approval",
      width: "27%",
      cell: (write) => (
        <div title={write.rule_words}>
          <Badge bare look={lookOf([write])} />
          <p className="small clip">{groundsOf(write)}</p>
        </div>
      ),
    },
    {
      title: "Amount",
      width: "148px",
      figure: true,
      cell: (write) => (
        <>
          <strong>{money(write.amount, write)}</strong>
          <p className="small">
            {writeKinds[write.kind]}
            {write.decimals_in_doubt && `, ${write.amount} minor units`}
          </p>
        </>
      ),
    },
  ],
};

function groundsOf({ rule, approvals }: WriteView) {
  const by = approvals.filter(({ lapsed }) => !lapsed).map(({ by }) => by);
  const grounds = {
    leftover_hold: "A leftover hold",
    within_limit: "A duplicate, within the limit",
    over_limit: "A duplicate, above the limit",
    not_duplicate: "Not a clear duplicate",
    cancellation: "A cancellation",
    with_cancellation: "It follows a cancellation",
    inquiry: "The bank is asking about it",
  }[rule.kind];
  return by.length > 0 ? `${grounds}; ${by[0]} approved` : grounds;
}

function counted(writes: WriteView[]) {
  return count(writes.length, writes.every(({ kind }) => kind === "refund") ? "refund" : "change");
}

export function ApprovalTable({ only }: Scope) {
  return (
    <Loaded query={useDesk("waiting_writes", {})}>
      {(all) => {
        const writes = within(all, only, (write) => write.case);
        if (writes.length === 0) return <NothingWaits />;
        const apart = writes.filter((write) => write.only_in_its_case);
        const listed = writes.filter((write) => !write.only_in_its_case);
        return (
          <>
            {apart.length > 0 && <InTheirCases writes={apart} />}
            {listed.length > 0 && <Listed writes={listed} />}
          </>
        );
      }}
    </Loaded>
  );
}

const MOST_NAMED = 6;

function InTheirCases({ writes }: { writes: WriteView[] }) {
  const cases = [...new Map(writes.map((write) => [write.case, write.email]))];
  return (
    <div className="pick-bar">
      <Notice>
        <p>
          <strong>Not in this table: {count(cases.length, "case")} with a cancellation.</strong>{" "}
          Each is approved by itself, in its case or under One by one.
        </p>
        <div className="row wrap alternatives">
          {cases.slice(0, MOST_NAMED).map(([id, email]) => (
            <Button key={id} kind="link" run={() => showCase(id)}>
              {email || id}
            </Button>
          ))}
          {cases.length > MOST_NAMED && (
            <span className="small">and {cases.length - MOST_NAMED} more</span>
          )}
        </div>
      </Notice>
    </div>
  );
}

function Listed({ writes }: { writes: WriteView[] }) {
  const { me } = useWorkspace();
  return (
    // One person's ticks are not another's.
    <PickTable key={me.name} layout={layout} rows={writes}>
      {(picked, pickAll) => (
        <>
          <p className="grow figure" role="status">
            <span className="soft">{picked.length > 0 ? "Chosen: " : "Waiting: "}</span>
            <Totals writes={picked.length > 0 ? picked : writes} />
          </p>
          {picked.length === 0 && pickAll ? (
            <NextButton words="Choose all to approve" run={pickAll} />
          ) : (
            <NextButton
              words={picked.length > 0 ? `Approve ${counted(picked)}…` : "Approve…"}
              disabled={picked.length === 0}
              run={() => dialog.open(<Confirmation writes={picked} />)}
            />
          )}
        </>
      )}
    </PickTable>
  );
}

function totalsQuery(writes: WriteView[]) {
  return deskQuery("totals", { writes: writes.map(({ id }) => id) });
}

function Totals({ writes }: { writes: WriteView[] }) {
  const totals = useQuery({ ...totalsQuery(writes), placeholderData: keepPreviousData });
  return <strong>{totals.data?.join(" · ")}</strong>;
}

function Confirmation({ writes }: { writes: WriteView[] }) {
  const buttons = useRef<HTMLDivElement>(null);
  const totals = useQuery(totalsQuery(writes));
  const settled = useSettled(buttons, `approve ${totals.data}`) && totals.isSuccess;
  const staying = writes.filter(({ needs }) => needs.length > 1).length;
  const doubtful = writes.filter(({ rule }) => rule.kind === "not_duplicate").length;
  const rewritten = writes.filter(({ new_words }) => new_words.length > 0).length;
  const [sending, setSending] = useState(false);
  const deaf = !settled || sending;
  async function approve() {
    setSending(true);
    const approving = act("approve_many", { writes: writes.map(({ id }) => id) });
    await approving.finally(() => setSending(false));
    dialog.close();
  }
  const keys = keysFor("approve");
  useCommands([{ title: "Approve and send", keys, urgent: true, deaf, run: approve }]);
  return (
    <Sheet title={`Approve ${counted(writes)}?`}>
      <Loaded query={totals}>
        {(lines) => (
          <ul className="stack tight totals figure">
            {lines.map((total) => (
              <li key={total}>{total}</li>
            ))}
          </ul>
        )}
      </Loaded>
      <p className="soft">
        Each is approved in your name, read again in its account, and sent by itself. One whose
        payment has changed is withdrawn. A refund cannot be undone.
      </p>
      {doubtful > 0 && <Notice tone="warn">Not a clear duplicate: {doubtful} of them.</Notice>}
      {rewritten > 0 && (
        <Notice tone="warn">The customer has written again: {rewritten} of them.</Notice>
      )}
      {[...new Set(writes.flatMap(({ warnings }) => warnings))].map((warning) => (
        <Notice key={warning} tone="warn">
          {warning}
        </Notice>
      ))}
      {staying > 0 && <Notice>A second approval is then needed for {staying} of them.</Notice>}
      <div ref={buttons} className="row form-buttons">
        <Button run={dialog.close}>Cancel</Button>
        <Button kind="strong" keys={keys} pending={deaf} run={approve}>
          Approve and send
        </Button>
      </div>
    </Sheet>
  );
}
