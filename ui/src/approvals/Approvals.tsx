import { Table } from "lucide-react";
import { useDesk } from "../api/desk";
import type { WriteView } from "../api/generated";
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
import { NoneChosen } from "../writes/NoneChosen";
import { useSelection } from "../writes/useSelection";
import { WriteCard } from "../writes/WriteCard";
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

function Queue({ writes }: { writes: WriteView[] }) {
  const [write, select] = useSelection(writes);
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
          <List label="Approvals" items={writes} selected={write?.id ?? null} onSelect={select}>
            {(it) => <WriteLine write={it} look={lookOf(it)} />}
          </List>
        )}
      </section>
      {write && <Request key={write.id} write={write} />}
      {!write && (writes.length > 0 ? <NoneChosen /> : <NothingWaits />)}
    </>
  );
}

function Request({ write }: { write: WriteView }) {
  return (
    <Loaded query={useDesk("case", { id: write.case })}>
      {({ view, steps }) => (
        <>
          <article className="pane" aria-label="Request">
            <WriteHeader write={write} />
            <Scroll className="detail stack">
              {view.writes_suspended && <Notice tone="warn">{view.writes_suspended}</Notice>}
              <WriteCard
                write={view.writes.find(({ id }) => id === write.id) ?? write}
                driver={steps.find((step) => step.write === write.id)?.driver ?? view.driver}
                keyed
              />
              {steps.map((step) =>
                step.voice === "customer" ? (
                  <CustomerMessage key={step.seq} step={step} />
                ) : (
                  step.voice === "person" &&
                  step.quote && <StepLine key={step.seq} view={view} step={step} />
                ),
              )}
            </Scroll>
          </article>
          <Evidence view={view} />
        </>
      )}
    </Loaded>
  );
}
