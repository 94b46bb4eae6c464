import { Ban, Pencil, Stamp } from "lucide-react";
import { useRef } from "react";
import { act } from "../api/desk";
import type { WriteView } from "../api/generated";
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
  const { me, solo } = useWorkspace();
  const button = useRef<HTMLButtonElement>(null);
  const row = useRef<HTMLDivElement>(null);
  const reject = () => dialog.open(<RejectDialog write={write} />);
  const edit = () => dialog.open(<EditDialog write={write} />);
  const mine =
    !write.passed_on && write.approvals.some(({ by, lapsed }) => by === me.name && !lapsed);
  const supervisorOnly = write.needs.length === 1 && write.needs[0] === "supervisor";
  const waiting = write.needs.length > 0 && (mine || (supervisorOnly && !me.supervises));

  function nextAction() {
    if (write.elsewhere && me.supervises) {
      return { words: "Take over…", run: () => dialog.open(<TakeOverDialog write={write} />) };
    }
    if (write.state === "prepared") {
      return {
        words: write.elsewhere ? "Check again" : "Try sending now",
        run: () => act("reconcile", {}),
      };
    }
    if (write.needs_payer) return { words: "Choose who pays", run: edit };
    if (waiting && solo) {
      return { words: "Approve alone…", run: () => dialog.open(<SoloDialog write={write} />) };
    }
    if (waiting) {
      const words = supervisorOnly ? "Supervisor approves here…" : "Colleague approves here…";
      return { words, run: () => dialog.open(<SecondDialog write={write} />) };
    }
    return {
      words: `Approve ${effectOf(write)}`,
      run: () => act("approve", { write: write.id, solo_reason: null }).then(announce),
    };
  }
  const next = nextAction();
  const settled = useSettled(row, `${write.id} ${me.name} ${next.words}`);
  const editable = write.kind === "refund";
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
      {!(write.passed_on && waiting) && (
        <Button
          // Another person, or another effect, never inherits the focus.
          key={`${me.name} ${next.words}`}
          ref={button}
          kind={waiting && !solo ? "plain" : "strong"}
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
