import { X } from "lucide-react";
import type { ReactNode } from "react";
import { act, useDesk } from "../api/desk";
import type { GuideStep, Guide as GuideView } from "../api/generated";
import { selectedCase, useWorkspace } from "../app/context";
import { keysFor } from "../commands/shortcuts";
import { Button } from "../kit/Button";
import { Keys } from "../kit/Keys";
import { haveACustomerWrite } from "./practice";
import { showOpenCase } from "./view";

const steps: Record<GuideStep, { place: string; title: string; words: ReactNode }> = {
  begin: {
    place: "Step 1 of 3",
    title: "Try your first case",
    words: "A made-up customer writes in. You approve a refund, and send the reply.",
  },
  approve: {
    place: "Step 2 of 3",
    title: "Approve the refund",
    words: (
      <>
        Read Jamie's question, and the two payments on the right. No money moves until you press{" "}
        <strong>Approve</strong> or <Keys keys={keysFor("approve")} spoken />
      </>
    ),
  },
  reply: {
    place: "Step 3 of 3",
    title: "Send the reply",
    words: (
      <>
        What is underlined was checked against the payments. Change an amount to see it stopped.
        Then press <strong>Send reply</strong> or <Keys keys={keysFor("release")} spoken />
      </>
    ),
  },
  done: {
    place: "Done",
    title: "That is the whole job",
    words: (
      <>
        The other cases are harder. Open one, and press <Keys keys="i" spoken /> to investigate.{" "}
        <Keys keys="?" spoken /> shows every shortcut.
      </>
    ),
  },
};

/** Only in practice, for those who work cases, and until it is dismissed. */
export function useGuide() {
  const { me } = useWorkspace();
  const guide = useDesk("guide", {}).data;
  return me.works ? guide : null;
}

export function Guide({ guide: { step, case: id } }: { guide: GuideView }) {
  const { place, title, words } = steps[step];
  const elsewhere = selectedCase.useValue() !== id;
  const dismiss = () => act("dismiss_guide", {});
  return (
    <aside className="card stack guide" aria-label="Guide">
      <div className="row">
        <p className="eyebrow grow">{place}</p>
        <Button kind="quiet" icon={X} label="Close the guide" run={dismiss} />
      </div>
      <div className="stack tight" aria-live="polite">
        <strong>{title}</strong>
        <p className="soft">{words}</p>
      </div>
      {step === "begin" && (
        <Button kind="strong" icon={haveACustomerWrite.icon} run={haveACustomerWrite.run}>
          {haveACustomerWrite.title}
        </Button>
      )}
      {step === "done" && <Button run={dismiss}>Got it</Button>}
      {step !== "done" && id && elsewhere && (
        <Button run={() => showOpenCase(id)}>Go to Jamie's case</Button>
      )}
    </aside>
  );
}
