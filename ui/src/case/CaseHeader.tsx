import { Ellipsis, UserRound } from "lucide-react";
import type { CaseView } from "../api/generated";
import { useWorkspace } from "../app/context";
import type { Command } from "../commands/registry";
import {
  caseStates,
  inBatch,
  otherMail,
  ticketWords,
  withProvider,
  withSupervisor,
} from "../format/words";
import { Badge } from "../kit/Badge";
import { Button } from "../kit/Button";
import { Menu } from "../kit/Menu";
import type { CaseCommands } from "./caseCommands";

function lookOf({ state, writes, batch, sending }: CaseView) {
  if (sending.about_something_else && state !== "closed") return otherMail;
  if (batch) return inBatch;
  const proposed = writes.filter((write) => write.state === "proposed");
  if (state !== "awaiting_approval" || proposed.some(({ needs }) => needs.includes("agent"))) {
    return caseStates[state];
  }
  return proposed.length > 0 ? withSupervisor : withProvider;
}

function Ticket({ number, open }: { number: string; open: Command | false }) {
  const words = <span className="ticket clip figure">{ticketWords(number)}</span>;
  if (!open) return <span className="row soft">{words}</span>;
  return (
    <Button kind="quiet" icon={open.icon} label={`Open ticket ${number}`} run={open.run}>
      {words}
    </Button>
  );
}

export function CaseHeader({ view, commands }: { view: CaseView; commands: CaseCommands }) {
  const { me } = useWorkspace();
  const { assign, ...others } = commands;
  return (
    <div className="bar case-header">
      <h2 className="clip" title={view.email}>
        {view.email || (view.erased ? "Erased" : "No address")}
      </h2>
      <Badge look={lookOf(view)} />
      <span className="grow" />
      {view.ticket && <Ticket number={view.ticket.number} open={commands.ticket} />}
      {me.works && (
        <>
          <Menu commands={assign}>
            <Button
              kind="quiet"
              icon={UserRound}
              label={view.assignee ? `Assigned to ${view.assignee}` : "Assign"}
            >
              <span className="assignee clip">{view.assignee ?? "Assign"}</span>
            </Button>
          </Menu>
          <Menu commands={Object.values(others)}>
            <Button kind="quiet" icon={Ellipsis} label="More actions" />
          </Menu>
        </>
      )}
    </div>
  );
}
