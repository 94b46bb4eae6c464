import type { ReactNode } from "react";
import { act, useDesk } from "../api/desk";
import type { JobEnd, JobProgress, JobView } from "../api/generated";
import { screen } from "../app/context";
import { caseStates, count, deliveryStates, writeStates } from "../format/words";
import { Button } from "../kit/Button";
import { Notice } from "../kit/Notice";
import { Progress } from "../kit/Progress";
import { Loaded } from "../kit/States";
import { Tally } from "../kit/Tally";
import { Refusals } from "./Refusals";
import { showApprovalTable, showBacklog } from "./view";

/**
 * A running job takes the table's place, which spares reading hundreds of rows after each of its
 * steps. Its result then stands above the table. `leading` is for a screen that shows the outcome
 * and the next step itself, where only trouble or a file's name needs saying.
 */
export function UnlessJob({ leading, children }: { leading?: boolean; children: ReactNode }) {
  return (
    <Loaded query={useDesk("job", {})}>
      {(job) => {
        if (!job || job.end) {
          return (
            <>
              {job?.end && <Ended job={job} end={job.end} leading={leading} />}
              {children}
            </>
          );
        }
        return (
          <Running progress={job.progress} cancel={() => act("cancel_job", {})}>
            Closing the window loses nothing that is on record.
          </Running>
        );
      }}
    </Loaded>
  );
}

export function Running(props: {
  progress: JobProgress;
  cancel: () => unknown;
  children?: string;
}) {
  const { stage, done, total, refused, halted } = props.progress;
  return (
    <div className="scroll detail">
      <section className="card card-part stack job" aria-label="Progress">
        <Progress label={stage || "Starting"} done={done} total={total} />
        <div className="row">
          <p className="small grow">
            {refused.length > 0 && `${refused.length} not done so far. `}
            You can work elsewhere meanwhile. {props.children}
          </p>
          <Button pending={!!halted} run={props.cancel}>
            {halted ? "Stopping…" : "Cancel"}
          </Button>
        </div>
      </section>
    </div>
  );
}

function Ended({ job, end, leading }: { job: JobView; end: JobEnd; leading?: boolean }) {
  const { refused, halted } = job.progress;
  const isPlain = !halted && refused.length === 0 && "states" in end;
  if (leading && isPlain) return null;
  const next = leading ? null : nextStep(end);
  const dismiss = () => act("dismiss_job", {});
  return (
    <section className="job-end stack" aria-label="Result">
      <div className="row">
        <h2>{halted || end.kind === "failed" ? "Stopped" : "Finished"}</h2>
        <div className="grow">
          <Result end={end} />
        </div>
        <Button run={dismiss}>Done</Button>
        {next && (
          <Button kind="strong" run={() => dismiss().then(next.show)}>
            {next.words}
          </Button>
        )}
      </div>
      {halted && (
        <Notice tone={halted.code === "not_run" ? "plain" : "bad"}>{halted.message}</Notice>
      )}
      {refused.length > 0 && <Refusals refused={refused} />}
    </section>
  );
}

function Result({ end }: { end: JobEnd }) {
  switch (end.kind) {
    case "cases":
      return <Tally values={end.states} looks={caseStates} />;
    case "writes":
      return <Tally values={end.states} looks={writeStates} />;
    case "replies":
      return end.count === 0 ? (
        <p>No reply was saved.</p>
      ) : (
        <p>
          {count(end.count, "reply", "replies")} saved in <code>{end.file}</code>. They are not sent
          yet: import the file into your mail program or helpdesk.
        </p>
      );
    case "deliveries":
      if (end.states.length === 0) return <p>No reply was sent.</p>;
      return (
        <div className="stack tight">
          <Tally values={end.states} looks={deliveryStates} />
          {end.states.includes("queued") && (
            <p className="small">Those that wait go by themselves.</p>
          )}
        </div>
      );
    case "batches":
      return end.cases > 0 && <p>Claude has {count(end.cases, "case")} to draft.</p>;
    case "failed":
      return <Notice tone="bad">{end.error.message}</Notice>;
  }
}

function nextStep(end: JobEnd) {
  if (end.kind === "batches")
    return { words: "See the batches", show: () => showBacklog("batches") };
  if (end.kind === "cases" && end.states.includes("awaiting_approval")) {
    return { words: "See what needs approval", show: showApprovalTable };
  }
  if (end.kind === "cases" && end.states.includes("ready")) {
    return { words: "See the replies", show: () => showBacklog("replies") };
  }
  if (end.kind === "writes" && end.states.includes("unresolved")) {
    return { words: "See what is unknown", show: () => screen.set("writes") };
  }
  if (end.kind === "writes" && end.states.includes("confirmed")) {
    return { words: "Go on to the replies", show: () => showBacklog("replies") };
  }
  if (end.kind === "deliveries" && end.states.some((it) => it !== "sent" && it !== "queued")) {
    return { words: "See them in the inbox", show: () => screen.set("inbox") };
  }
  return null;
}
