import { ScanSearch } from "lucide-react";
import type { ReactNode } from "react";
import type { CaseAtStep, CaseId } from "../api/generated";
import { Finding } from "../evidence/Finding";
import { Timeline } from "../evidence/Timeline";
import { stateOf } from "../format/words";
import { Badge } from "../kit/Badge";
import { Button } from "../kit/Button";
import { dialog, Sheet } from "../kit/dialogs";
import { Notice } from "../kit/Notice";
import { Scroll } from "../kit/Scroll";
import { Empty, Loaded } from "../kit/States";
import { titleOf } from "../writes/describe";
import { type Source, useCaseAtStep } from "./source";

interface Props {
  source: Source;
  id: CaseId;
  seq: number;
  /** The buttons that step through the transcript. */
  children: ReactNode;
}

export function EvidenceThen({ source, id, seq, children }: Props) {
  const query = useCaseAtStep(source, id, seq);
  return (
    <aside className="evidence" aria-label="Evidence">
      <div className="bar">
        <h2 className="grow">Evidence at step {query.data?.seq ?? seq}</h2>
        {children}
      </div>
      <Loaded query={query}>{(then) => <Then {...then} />}</Loaded>
    </aside>
  );
}

function Then({ case: view, event, seq }: CaseAtStep) {
  const { lookup, payments, findings, writes } = view;
  const record = (
    <Sheet title={`Record ${seq}`} wide light>
      <pre>{JSON.stringify(event, null, 2)}</pre>
    </Sheet>
  );
  return (
    <>
      {lookup.completeness === "not_looked_up" && payments.length === 0 ? (
        <Empty icon={ScanSearch} title="Nothing had been read yet" />
      ) : (
        <Scroll className="evidence-body">
          {lookup.completeness === "failed" && <Notice tone="warn">The last lookup failed.</Notice>}
          {lookup.completeness === "partial" && (
            <Notice tone="warn">The lookup was incomplete. {lookup.gaps.join(" ")}</Notice>
          )}
          {writes.length > 0 && (
            <section className="stack tight">
              <h3 className="eyebrow">Refunds and other changes</h3>
              {writes.map((write) => (
                <div key={write.id}>
                  <p>{titleOf(write)}</p>
                  <Badge bare look={stateOf(write)} />
                </div>
              ))}
            </section>
          )}
          {findings.map((finding) => (
            <Finding key={`${finding.kind} ${finding.payments}`} view={view} finding={finding} />
          ))}
          {payments.length > 0 && <Timeline view={view} actionable={false} />}
        </Scroll>
      )}
      <div className="row action-bar">
        <Button kind="quiet" run={() => dialog.open(record)}>
          Show the raw record
        </Button>
      </div>
    </>
  );
}
