import { type ReactNode, useState } from "react";
import { useDesk } from "../api/desk";
import type { IncidentStep, IncidentView, JobEnd } from "../api/generated";
import { ApprovalTable } from "../approvals/ApprovalTable";
import { OpenCases } from "../backlog/OpenCases";
import { ReadyReplies } from "../backlog/ReadyReplies";
import { IncidentTally } from "./IncidentTally";
import { type Step, Steps } from "./Steps";

/** Rows that a person has just left unticked do not keep them at that step. */
function stepAfter(end: JobEnd | null | undefined, { next, waiting }: IncidentView): IncidentStep {
  if (end?.kind === "deliveries" || end?.kind === "replies") return "tally";
  return end?.kind === "writes" && next === "approve" && waiting.tell ? "tell" : next;
}

export function Incident(props: { incident: IncidentView; find: ReactNode; justSwept: boolean }) {
  const { incident, find, justSwept } = props;
  const onward = stepAfter(useDesk("job", {}).data?.end, incident);
  const [chosen, choose] = useState<Step | null>(justSwept ? "find" : null);
  // A table stays while it has rows, so that work at another desk takes no ticks away.
  const [reached, reach] = useState(onward);
  const isThrough = reached !== "tally" && !incident.waiting[reached];
  if (isThrough && reached !== onward) reach(onward);
  const shown = chosen ?? reached;
  const only = new Set(incident.customers.map((customer) => customer.case));
  return (
    <>
      <Steps shown={shown} incident={incident} show={choose} />
      {shown === "find" && find}
      {shown === "investigate" && <OpenCases only={only} />}
      {shown === "approve" && <ApprovalTable only={only} />}
      {shown === "tell" && <ReadyReplies only={only} />}
      {shown === "tally" && <IncidentTally incident={incident} show={choose} />}
    </>
  );
}
