import { Ban, Pencil, Stamp } from "lucide-react";
import { useRef } from "react";
import { act } from "../api/desk";
import type { NextStep, WriteView } from "../api/generated";
import { useWorkspace } from "../app/context";
import { useCommands } from "../commands/registry";
import { keysFor } from "../commands/shortcuts";
import { Button } from "../kit/Button";
import { dialog } from "../kit/dialogs";
import { useSettled } from "../kit/useSettled";
import { announce, EditDialog, RejectDialog, SecondDialog, SoloDialog } from "./decisions";
import { effectOf } from "./describe";
import { TakeOverDialog } from "./TakeOverDialog";

export function Decision({ write, keyed }: { write: WriteView; keyed: boolean }) {
  const { me } = useWorkspace();
  const button = useRef<HTMLButtonElement>(null);
  const row = useRef<HTMLDivElement>(null);
  const reject = () => dialog.open(<RejectDialog write={write} />);
  const edit = () => dialog.open(<EditDialog write={write} />);
  const next = write.next && buttonFor(write, write.next);
  const settled = useSettled(row, `${write.id} ${me.name} ${next?.words}`);
  const { editable } = write;
  useCommands([
    keyed && {
      title: "Go to Approve",
      icon: Stamp,
      keys: keysFor("approve"),
      run: () => button.current?.focus(),
    },
    keyed &&
      editable && { title: "Edit the refund", icon: Pencil, keys: keysFor("edit"), run: edit },
    keyed && { title: "Reject the write", icon: Ban, keys: keysFor("reject"), run: reject },
  ]);
  return (
    <div ref={row} className="card-part row wrap decision">
      <Button run={reject} pending={!settled}>
        Reject
      </Button>
      {editable && (
        <Button run={edit} pending={!settled}>
          Edit
        </Button>
      )}
      <span className="grow" />
      {next && (
        <Button
          // Another person, or another effect, never inherits the focus.
          key={`${me.name} ${next.words}`}
          ref={button}
          kind={write.next?.kind === "second_approver" ? "plain" : "strong"}
          keys={keyed ? keysFor("approve") : undefined}
          pending={!settled}
          run={next.run}
        >
          {next.words}
        </Button>
      )}
    </div>
  );
}

function buttonFor(write: WriteView, next: NextStep): { words: string; run: () => unknown } {
  switch (next.kind) {
    case "approve":
      return {
        words: `Approve ${effectOf(write)}`,
        run: () => act("approve", { write: write.id, solo_reason: null }).then(announce),
      };
    case "choose_payer":
      return { words: "Choose who pays", run: () => dialog.open(<EditDialog write={write} />) };
    case "approve_alone":
      return { words: "Approve alone…", run: () => dialog.open(<SoloDialog write={write} />) };
    case "second_approver":
      return {
        words: next.supervisor ? "Supervisor approves here…" : "Colleague approves here…",
        run: () => dialog.open(<SecondDialog write={write} people={next.people} />),
      };
    case "send":
      return { words: "Try sending now", run: () => act("reconcile", {}) };
    case "look_again":
      return { words: "Check again", run: () => act("reconcile", {}) };
    case "take_over":
      return { words: "Take over…", run: () => dialog.open(<TakeOverDialog write={write} />) };
  }
}
