import { useEffect, useState } from "react";
import { call, useDesk } from "../api/desk";
import type { CaseId, CaseView, Step } from "../api/generated";
import { SignedInContext, useWorkspace } from "../app/context";
import { useCommands } from "../commands/registry";
import { Evidence } from "../evidence/Evidence";
import { Loaded } from "../kit/States";
import { toast, useSubject } from "../kit/toasts";
import { ReplyEditor } from "../reply/ReplyEditor";
import { forgetDraftsOf } from "../reply/unsaved";
import { ActionBar } from "./ActionBar";
import { CaseHeader } from "./CaseHeader";
import { CommandButton } from "./CommandButton";
import { caseCommands } from "./caseCommands";
import { Holder } from "./Holder";
import { Outcome } from "./Outcome";
import { Thread } from "./Thread";
import "./case.css";

export function Case({ id }: { id: CaseId }) {
  const workspace = useWorkspace();
  // Nobody works an erased case.
  const reading = { ...workspace, me: { ...workspace.me, works: false } };
  return (
    <Loaded query={useDesk("case", { id })}>
      {(file) => (
        <SignedInContext value={file.view.erased ? reading : workspace}>
          <CaseFile {...file} />
        </SignedInContext>
      )}
    </Loaded>
  );
}

/** Whoever decided a write may run the case next, and would be refused if this window had it. */
const LEFT_TO_THE_DECIDER_MS = 3000;

function CaseFile({ view, steps }: { view: CaseView; steps: Step[] }) {
  const workspace = useWorkspace();
  const [writing, setWriting] = useState(false);
  const closed = view.state === "closed";
  if (closed && writing) setWriting(false);
  // What waits for approval comes first, and needs the room. Other mail is usually dismissed.
  const drafted = view.has_draft && !view.remedy && !view.sending.about_something_else;
  const editing = workspace.me.works && !closed && (writing || drafted);
  // She has not read a message that came by itself, so it stays above what she approves.
  const pinning = editing || (view.remedy ? !!view.channel : !!view.reply);
  useSubject(view.id, view.email);
  const commands = caseCommands(view, workspace, editing ? null : () => setWriting(true));
  useCommands(Object.values(commands).flat());
  useEffect(() => {
    if (view.erased) forgetDraftsOf(view.id);
  }, [view.erased, view.id]);
  // Its write may have been decided elsewhere, such as on the command line.
  useEffect(() => {
    if (!view.resumable) return;
    const resume = () => call("resume", { id: view.id }).catch(toast.failure);
    const timer = setTimeout(resume, LEFT_TO_THE_DECIDER_MS);
    return () => clearTimeout(timer);
  }, [view.resumable, view.id]);
  return (
    <>
      <article className="pane" aria-label="Case">
        <CaseHeader view={view} commands={commands} />
        {workspace.team && view.state === "running" && <Holder id={view.id} />}
        <Outcome view={view} steps={steps} commands={commands} />
        <Thread view={view} steps={steps} pinning={pinning} />
        {editing ? (
          <ReplyEditor view={view} steps={steps} asked={writing} onWriting={setWriting}>
            {!view.stop && <CommandButton command={commands.investigate} kind="icon" />}
          </ReplyEditor>
        ) : (
          workspace.me.works && <ActionBar view={view} commands={commands} />
        )}
      </article>
      <Evidence view={view} actionable={workspace.me.works} />
    </>
  );
}
