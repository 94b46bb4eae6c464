import { act } from "../api/desk";
import type { CaseView, Outcome as Kind, Step } from "../api/generated";
import { useWorkspace } from "../app/context";
import { showBacklog } from "../backlog/view";
import { providerNames } from "../format/accounts";
import { Button } from "../kit/Button";
import { Notice } from "../kit/Notice";
import { Technical } from "../kit/Technical";
import { Fix } from "../settings/Fix";
import { whyPaused } from "../writes/describe";
import { reconcileOne } from "../writes/Recovery";
import { arrivalNotices } from "./Arrival";
import { CommandButton } from "./CommandButton";
import type { CaseCommands } from "./caseCommands";
import { latestDelivery, Undelivered } from "./Delivery";
import { StillOpen, stillOpen } from "./StillOpen";
import { WrittenElsewhere } from "./WrittenElsewhere";

const outcomes: Record<Kind, string> = {
  resolved: "Resolved",
  unresolved: "Unresolved",
  needs_info: "Needs more from the customer",
  escalate: "Needs a person",
};

interface Props {
  view: CaseView;
  steps: Step[];
  commands: CaseCommands;
}

/** What stays in view however far the steps are scrolled. */
export function Outcome({ view, steps, commands }: Props) {
  const { me } = useWorkspace();
  const { id, stop, remedy } = view;
  const isOtherMail = view.sending.about_something_else;
  // An answer from before a remedy was proposed has been overtaken.
  const outcome = remedy || view.erased || isOtherMail ? null : view.outcome;
  const answer = steps.findLast(({ voice, write }) => voice === "driver" && !write);
  const byClaude = (answer?.driver ?? view.driver) === "claude";
  const unknown = view.writes.find(({ state }) => state === "unresolved");
  const points = remedy || isOtherMail ? [] : stillOpen(view);
  const delivery = latestDelivery(view);
  const undelivered = delivery && delivery.state !== "sent" ? [delivery] : [];
  const arrival = arrivalNotices(view, commands);
  const listed = [points, view.written_elsewhere, undelivered, arrival].flat().length;
  if (!stop && !outcome && !view.batch && !view.writes_suspended && listed === 0) return null;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
    <section className="outcome" aria-label="Outcome" tabIndex={0}>
      {undelivered.map((it) => (
        <Undelivered key={it.id} delivery={it} />
      ))}
      {arrival}
      {view.batch && (
        <Notice>
          <p>
            This case is in a batch, which takes up to a day. You can work it by hand, and the
            batch's result is then discarded.
          </p>
          <Button kind="link" run={() => showBacklog("batches")}>
            See the batches
          </Button>
        </Notice>
      )}
      {stop && (
        <Notice tone="warn">
          <strong>{stop.title}</strong>
          {!stop.technical && <p dir="auto">{stop.detail}</p>}
          <p>
            {stop.money} {stop.advice}
          </p>
          <div className="row wrap">
            <CommandButton command={commands.extend} kind="strong" />
            {stop.reason === "driver_asked" && <CommandButton command={commands.instruct} />}
            {commands.investigate && <Fix failure={stop.detail} retry={commands.investigate.run} />}
            <CommandButton command={commands.investigate} />
            <CommandButton command={commands.toPlaybook} />
            <CommandButton command={commands.toClaude} />
          </div>
          {stop.technical && (
            <Technical>
              <p dir="auto">{stop.detail}</p>
            </Technical>
          )}
        </Notice>
      )}
      {view.writes_suspended && (
        <Notice tone="warn">
          <p>{whyPaused(view)}</p>
          {me.works && unknown && (
            <Button kind="link" run={() => reconcileOne(unknown)}>
              Check with {providerNames[unknown.provider]}
            </Button>
          )}
          {me.supervises &&
            view.stray_refunds.map(({ refund }) => (
              <Button key={refund} kind="link" run={() => act("adopt", { id, refund })}>
                Adopt {refund}
              </Button>
            ))}
        </Notice>
      )}
      <WrittenElsewhere writes={view.written_elsewhere} />
      <StillOpen points={points} />
      {outcome && undelivered.length === 0 && view.summary !== stop?.detail && (
        // The rules' summary only repeats the finding and the steps.
        <details open={byClaude}>
          <summary>
            <strong>{outcomes[outcome]}</strong>{" "}
            {byClaude && <span className="small">Claude's summary</span>}
          </summary>
          <p className="prose soft">{view.summary}</p>
        </details>
      )}
    </section>
  );
}
