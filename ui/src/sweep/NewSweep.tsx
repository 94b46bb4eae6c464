import { useState } from "react";
import { act } from "../api/desk";
import { useWorkspace } from "../app/context";
import { FormDialog } from "../kit/dialogs";
import { Choice, DayField } from "../kit/fields";

const DAY_MS = 86_400_000;
const BEFORE_STRIPE = "2010-01-01";

const recent = { d7: "The last 7 days", d30: "The last 30 days", d120: "The last 120 days" };

export function NewSweep() {
  const practice = useWorkspace().mode === "practice";
  const [period, setPeriod] = useState(practice ? "all" : "d7");
  const options = { ...recent, ...(practice && { all: "Every payment" }), dates: "Between dates" };
  function start(field: (name: string) => string) {
    if (period === "dates")
      return act("start_sweep", { since: field("since"), until: field("until") });
    const daysAgo = () => new Date(Date.now() - Number(period.slice(1)) * DAY_MS).toISOString();
    const since = period === "all" ? BEFORE_STRIPE : daysAgo().slice(0, 10);
    return act("start_sweep", { since, until: null });
  }
  return (
    <FormDialog title="Sweep a period" action="Start the sweep" submit={start}>
      <Choice<string> label="Period" options={options} value={period} onChange={setPeriod} />
      {period === "dates" && (
        <div className="columns">
          <DayField label="First day (UTC)" name="since" />
          <DayField label="Last day (UTC)" name="until" />
        </div>
      )}
    </FormDialog>
  );
}
