import { Views } from "../kit/Views";
import { Batches } from "./Batches";
import { UnlessJob } from "./Job";
import { OpenCases } from "./OpenCases";
import { ReadyReplies } from "./ReadyReplies";
import { backlogView, backlogViews } from "./view";
import "./backlog.css";

export function Backlog() {
  const view = backlogView.useValue();
  return (
    <section className="pane" aria-label="Backlog">
      <div className="bar">
        <h1>Backlog</h1>
        <Views inline options={backlogViews} value={view} onChange={backlogView.set} />
      </div>
      {view === "batches" ? (
        <Batches />
      ) : (
        <UnlessJob>{view === "cases" ? <OpenCases /> : <ReadyReplies />}</UnlessJob>
      )}
    </section>
  );
}
