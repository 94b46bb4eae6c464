import { Table } from "lucide-react";
import { useDesk } from "../api/desk";
import type { CaseId, CaseView, Me, Step, WriteView } from "../api/generated";
import { useWorkspace } from "../app/context";
import { UnlessJob } from "../backlog/Job";
import { approvalView, approvalViews, showApprovalTable } from "../backlog/view";
import { CustomerMessage, StepLine } from "../case/StepLine";
import { useCommands } from "../commands/registry";
import { Evidence } from "../evidence/Evidence";
import { Button } from "../kit/Button";
import { List } from "../kit/List";
import { Notice } from "../kit/Notice";
import { Scroll } from "../kit/Scroll";
import { Loaded } from "../kit/States";
import { Views } from "../kit/Views";
import { whyPaused } from "../writes/describe";
import { NoneChosen } from "../writes/NoneChosen";
import { RemedyCard } from "../writes/RemedyCard";
import { useSelection } from "../writes/useSelection";
import { WriteHeader } from "../writes/WriteHeader";
import { WriteLine } from "../writes/WriteLine";
import { ApprovalTable, lookOf, NothingWaits } from "./ApprovalTable";

export function Approvals() {
  return approvalView.useValue() === "queue" ? (
    <OneByOne />
  ) : (
    <section className="pane" aria-label="Approvals">
      <div className="bar">
        <h1>Approvals</h1>
        <Views inline options={approvalViews} value="table" onChange={approvalView.set} />
      </div>
      <UnlessJob>
        <ApprovalTable />
      </UnlessJob>
    </section>
  );
}

function OneByOne() {
  const queue = useDesk("waiting_writes", {});
  return <Loaded query={queue}>{(writes) => <Queue writes={writes} />}</Loaded>;
}

interface Request {
  /** Its case's. */
  id: CaseId;
  email: string;
  /** The one that names it in the list. */
  first: WriteView;
  writes: WriteView[];
}

function byCase(waiting: WriteView[]) {
  const requests = new Map<CaseId, Request>();
  for (const write of waiting) {
    const known = requests.get(write.case);
    const first = known && !write.cancellation ? known.first : write;
    const writes = [...(known?.writes ?? []), write];
    requests.set(write.case, { id: write.case, email: write.email, first, writes });
  }
  return [...requests.values()];
}

/** First what only this person's role can approve, then what they may, and then the rest. */
function rank({ writes }: Request, { supervises }: Me) {
  const theirs = writes.filter(({ next }) => next?.kind === "approve");
  if (supervises && theirs.some(({ needs }) => needs.includes("supervisor"))) return 0;
  return theirs.length > 0 ? 1 : 2;
}

function Queue({ writes }: { writes: WriteView[] }) {
  const { me } = useWorkspace();
  const requests = byCase(writes).sort((a, b) => rank(a, me) - rank(b, me));
  const [chosen, select] = useSelection(requests);
  useCommands([{ title: "Show: Table", icon: Table, run: showApprovalTable }]);
  return (
    <>
      <section className="pane side" aria-label="Queue">
        <div className="bar">
          <h1 className="grow">Approvals</h1>
          <Button icon={Table} run={showApprovalTable}>
            Table
          </Button>
        </div>
        {writes.length > 0 && (
          <List label="Approvals" items={requests} selected={chosen?.id ?? null} onSelect={select}>
            {({ first, writes }) => (
              <WriteLine write={first} look={lookOf(writes)} more={writes.length - 1} />
            )}
          </List>
        )}
      </section>
      {chosen && <Detail key={chosen.id} write={chosen.first} />}
      {!chosen && (writes.length > 0 ? <NoneChosen /> : <NothingWaits />)}
    </>
  );
}

function Detail({ write }: { write: WriteView }) {
  return (
    <Loaded query={useDesk("case", { id: write.case })}>
      {({ view, steps }) => (
        <>
          <article className="pane" aria-label="Request">
            <WriteHeader write={write} />
            <Scroll className="detail stack">
              {view.writes_suspended && <Notice tone="warn">{whyPaused(view)}</Notice>}
              <RemedyCard view={view} steps={steps} />
              {steps.map((step) =>
                step.voice === "customer"
                  ? !isOnTheCard(step, view) && <CustomerMessage key={step.seq} step={step} />
                  : step.voice === "person" &&
                    step.quote && <StepLine key={step.seq} view={view} step={step} />,
              )}
            </Scroll>
          </article>
          <Evidence view={view} />
        </>
      )}
    </Loaded>
  );
}

function isOnTheCard({ quote, envelope }: Step, { remedy }: CaseView) {
  return !envelope && remedy?.writes.some((it) => it.cancellation?.customer_words === quote);
}
