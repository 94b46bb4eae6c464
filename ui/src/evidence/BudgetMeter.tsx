import { Meter } from "react-aria-components";
import type { CaseView } from "../api/generated";
import { money } from "../format/money";

const dollars = (usd: number) => money(usd * 100, { currency: "usd", decimals: 2 });

/** The bar follows whichever part of the budget is nearest its end. */
export function BudgetMeter({ view }: { view: CaseView }) {
  const { used, allowed } = view.budget;
  const priced = used.usd !== null && allowed.usd !== null;
  const [spent, most] = priced ? [used.usd ?? 0, allowed.usd ?? 0] : [used.tokens, allowed.tokens];
  const share = Math.max(
    used.turns / allowed.turns,
    used.tool_calls / allowed.tool_calls,
    used.seconds / allowed.seconds,
    spent && spent / most,
  );
  const spend = priced ? `${dollars(spent)} of ${dollars(most)}` : `${spent} of ${most} tokens`;
  return (
    <Meter className="budget small" aria-label="Budget used" value={share} maxValue={1}>
      {({ percentage }) => (
        <>
          <p className="row figure">
            <span className="grow">
              {used.turns} of {allowed.turns} turns
            </span>
            {view.driver === "claude" ? spend : `${used.tool_calls} of ${allowed.tool_calls} calls`}
          </p>
          <div className="track" data-tone={percentage >= 80 ? "warn" : "accent"}>
            <div style={{ width: `${percentage}%` }} />
          </div>
        </>
      )}
    </Meter>
  );
}
