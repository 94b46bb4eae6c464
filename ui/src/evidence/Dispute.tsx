import { Copy, ExternalLink } from "lucide-react";
import { call } from "../api/desk";
import type { CaseId, DisputeView } from "../api/generated";
import { useWorkspace } from "../app/context";
import { openAt, providerNames } from "../format/accounts";
import { moment } from "../format/time";
import { Button, IconButton } from "../kit/Button";
import { copy } from "../kit/copy";
import { Deadline } from "../kit/Deadline";

export function Dispute({ id, dispute }: { id: CaseId; dispute: DisputeView }) {
  const { mode } = useWorkspace();
  const { due_by, evidence, payment } = dispute;
  const title = `${dispute.inquiry ? "Bank inquiry about" : "Dispute of"} ${dispute.shown}`;
  return (
    <section className="stack tight dispute" aria-label={title}>
      <div className="row">
        <h3 className="grow">{title}</h3>
        {mode !== "practice" && (
          <IconButton
            icon={ExternalLink}
            label={openAt[dispute.provider]}
            run={() => call("open_dashboard", { id, payment })}
          />
        )}
      </div>
      {due_by && (
        <>
          <Deadline of={due_by} />
          <p className="small">Respond by {moment(due_by)}</p>
        </>
      )}
      <p className="soft">{dispute.reason}.</p>
      <p>{dispute.advice}</p>
      {evidence && (
        <>
          <p className="prose soft">{evidence.text}</p>
          <div className="row wrap">
            <Button
              icon={Copy}
              run={() =>
                copy(
                  evidence.text,
                  `Copied. Paste it into the dispute at ${providerNames[dispute.provider]}.`,
                )
              }
            >
              Copy the evidence
            </Button>
          </div>
        </>
      )}
    </section>
  );
}
