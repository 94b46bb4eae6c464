import { ShieldCheck, Stamp } from "lucide-react";
import type { Driver, WriteView } from "../api/generated";
import { useWorkspace } from "../app/context";
import { Age } from "../kit/Age";
import { Button } from "../kit/Button";
import { Notice } from "../kit/Notice";
import { Prose } from "../kit/Prose";
import { showSettings } from "../settings/view";

const distinct = <T,>(values: T[]) => [...new Set(values)];

/** Each once. A cancellation's rule speaks for those that follow it. */
export function rulesOf(writes: WriteView[]) {
  const own = writes.filter(({ after }) => !writes.some(({ id }) => id === after));
  return distinct(own.map((write) => write.rule_words));
}

/** What has to be read before anything is approved. */
export function Warnings({ writes }: { writes: WriteView[] }) {
  const newWords = distinct(writes.flatMap((write) => write.new_words));
  return (
    <>
      {newWords.length > 0 && (
        <Notice tone="warn">
          <strong>The customer has written again. Read this first</strong>
          {newWords.map((words) => (
            <Prose key={words} text={words} />
          ))}
        </Notice>
      )}
      {writes.some((write) => write.decimals_in_doubt) && (
        <Notice tone="warn">
          Stripe's documentation is unclear about this currency's decimal places. Compare the amount
          with the Dashboard first.
        </Notice>
      )}
      {distinct(writes.flatMap((write) => write.warnings)).map((warning) => (
        <Notice key={warning} tone="warn">
          {warning}
        </Notice>
      ))}
      {distinct(writes.flatMap((write) => write.why ?? [])).map((why) => (
        <Notice key={why}>{why}</Notice>
      ))}
    </>
  );
}

/** Who has to approve, and who has. */
export function Approvers({ writes }: { writes: WriteView[] }) {
  const { me } = useWorkspace();
  const unlimited = writes.find(({ rule }) => rule.kind === "over_limit" && rule.limit === 0);
  const given = writes.flatMap((write) => write.approvals);
  const latest = new Map(given.map((approval) => [approval.by, approval]));
  const countBy = (name: string) =>
    writes.filter(({ approvals }) => approvals.some(({ by }) => by === name)).length;
  return (
    <>
      {rulesOf(writes).map((words) => (
        <p key={words} className="rule">
          <ShieldCheck />
          {words}
        </p>
      ))}
      {unlimited && me.administers && (
        <Button kind="link" run={() => showSettings("Policy")}>
          Set the agents' limit in {unlimited.currency.toUpperCase()}…
        </Button>
      )}
      {[...latest.values()].map(({ by, at, lapsed }) => (
        <p key={by} className="rule">
          <Stamp />
          <span>
            {by} approved {countBy(by) < writes.length && `${countBy(by)} of these `}
            <Age of={at} ago />
            {lapsed && " (lapsed)"}
          </span>
        </p>
      ))}
    </>
  );
}

export function Explanation({ write, driver }: { write: WriteView; driver: Driver }) {
  const isPlain = ["within_limit", "over_limit", "leftover_hold"].includes(write.rule.kind);
  // The rules' words would repeat the finding that stands beside the card.
  if (isPlain && driver === "playbook" && !write.proposed_by) {
    return (
      <details className="technical">
        <summary className="small">Why</summary>
        <Prose text={write.explanation} />
      </details>
    );
  }
  const speaker = driver === "claude" ? "Claude says, in its own words" : "Why";
  return (
    <div className="explanation">
      <p className="small">{write.proposed_by ? `${write.proposed_by} says` : speaker}</p>
      <Prose text={write.explanation} />
    </div>
  );
}
