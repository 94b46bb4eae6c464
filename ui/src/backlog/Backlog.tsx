import { Batches } from "./Batches";
import { UnlessJob } from "./Job";
import { OpenCases } from "./OpenCases";
import { ReadyReplies } from "./ReadyReplies";
import { Views } from "./Views";
import { backlogView, backlogViews } from "./view";

export function Backlog() {
  const view = backlogView.useValue();
  return (
    <section className="pane" aria-label="Backlog">
      <div className="bar">
        <h1>Backlog</h1>
        <Views options={backlogViews} value={view} onChange={backlogView.set} />
      </div>
      {view === "batches" ? (
        <Batches />
      ) : (
        <UnlessJob>{view === "cases" ? <OpenCases /> : <ReadyReplies />}</UnlessJob>
      )}
    </section>
  );
}
