import { Stamp } from "lucide-react";
import { useDesk } from "../api/desk";
import type { WriteView } from "../api/generated";
import { CustomerMessage, StepLine } from "../case/StepLine";
import { Evidence } from "../evidence/Evidence";
import { writeStates } from "../format/words";
import { List } from "../kit/List";
import { Notice } from "../kit/Notice";
import { Empty, Loaded } from "../kit/States";
import { useSelection } from "../writes/useSelection";
import { WriteCard } from "../writes/WriteCard";
import { WriteHeader } from "../writes/WriteHeader";
import { WriteLine } from "../writes/WriteLine";

export function Approvals() {
  const queue = useDesk("writes", { filter: "approvals" });
  return <Loaded query={queue}>{(writes) => <Queue writes={writes} />}</Loaded>;
}

function lookOf({ needs, state }: WriteView) {
  const who = needs.map((place) => (place === "agent" ? "an agent" : "a supervisor")).join(" and ");
  return who ? { ...writeStates.proposed, words: `Needs ${who}` } : writeStates[state];
}

function Queue({ writes }: { writes: WriteView[] }) {
  const [write, select] = useSelection(writes);
  return (
    <>
      <section className="pane side" aria-label="Queue">
        <div className="bar">
          <h1 className="grow">Approvals</h1>
          <span className="small">Oldest first</span>
        </div>
        {write && (
          <List label="Approvals" items={writes} selected={write.id} onSelect={select}>
            {(it) => <WriteLine write={it} look={lookOf(it)} />}
          </List>
        )}
      </section>
      {write ? (
        <Request key={write.id} write={write} />
      ) : (
        <Empty icon={Stamp} title="Nothing waits for approval">
          <p>A refund or hold release that waits for a decision appears here.</p>
        </Empty>
      )}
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
            {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
            <div className="scroll detail stack" tabIndex={0}>
              {view.writes_suspended && <Notice tone="warn">{view.writes_suspended}</Notice>}
              <WriteCard write={write} driver={view.driver} keyed />
              {steps.map((step) =>
                step.voice === "customer" ? (
                  <CustomerMessage key={step.seq} step={step} />
                ) : (
                  step.voice === "person" &&
                  step.quote && <StepLine key={step.seq} view={view} step={step} />
                ),
              )}
            </div>
          </article>
          <Evidence view={view} />
        </>
      )}
    </Loaded>
  );
}
