import { useState } from "react";
import { act } from "../api/desk";
import { useWorkspace } from "../app/context";
import { firstOfLast } from "../format/time";
import { DayRange } from "../kit/DayField";
import { FormDialog } from "../kit/dialogs";
import { Choice } from "../kit/fields";

const BEFORE_STRIPE = "2010-01-01";

const recent = { d7: "The last 7 days", d30: "The last 30 days", d120: "The last 120 days" };

export function NewSweep() {
  const practice = useWorkspace().mode === "practice";
  const [period, setPeriod] = useState(practice ? "all" : "d7");
  const options = { ...recent, ...(practice && { all: "Every payment" }), dates: "Between dates" };
  function start(field: (name: string) => string) {
    if (period === "dates")
      return act("start_sweep", { since: field("since"), until: field("until") });
    const since = period === "all" ? BEFORE_STRIPE : firstOfLast(Number(period.slice(1)));
    return act("start_sweep", { since, until: null });
  }
  return (
    <FormDialog title="Sweep a period" action="Start the sweep" submit={start}>
      <Choice<string>
        label="Period"
        options={options}
        value={period}
        onChange={setPeriod}
        autoFocus
      />
      {period === "dates" && <DayRange />}
    </FormDialog>
  );
}
