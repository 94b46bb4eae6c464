import { ChevronRight } from "lucide-react";
import { Fragment } from "react";
import { ToggleButton, ToggleButtonGroup } from "react-aria-components";
import type { IncidentStep, IncidentTotal, IncidentView } from "../api/generated";
import { useCommands } from "../commands/registry";
import { money } from "../format/money";

export type Step = "find" | IncidentStep;

const steps: Record<Step, string> = {
  find: "Find",
  investigate: "Investigate",
  approve: "Approve",
  tell: "Tell",
  tally: "Tally",
};
const ids = Object.keys(steps) as Step[];

export function sumOf(totals: IncidentTotal[], part: "refunded" | "owed") {
  const some = totals.filter((total) => total[part] > 0);
  return some.map((total) => money(total[part], total)).join(" + ");
}

interface Props {
  shown: Step;
  /** Until there is one, the later steps only show what is to come. */
  incident?: IncidentView;
  show?: (step: Step) => void;
}

export function Steps({ shown, incident, show }: Props) {
  useCommands(ids.map((id) => !!show && { title: `Show: ${steps[id]}`, run: () => show(id) }));
  const waiting = { find: incident?.without_case, ...incident?.waiting };
  const refunded = sumOf(incident?.totals ?? [], "refunded");
  const owed = sumOf(incident?.totals ?? [], "owed");
  const sums = [refunded && `${refunded} refunded`, owed && `${owed} still owed`];
  return (
    <div className="incident-steps row">
      <ToggleButtonGroup
        className="row"
        aria-label="Steps of an incident"
        selectedKeys={[shown]}
        onSelectionChange={([id]) => id && show?.(id as Step)}
      >
        {ids.map((id, place) => (
          <Fragment key={id}>
            {place > 0 && <ChevronRight />}
            <ToggleButton id={id} className="filter" isDisabled={!incident && id !== shown}>
              {steps[id]} {!!waiting[id] && <span className="figure">{waiting[id]}</span>}
            </ToggleButton>
          </Fragment>
        ))}
      </ToggleButtonGroup>
      {shown !== "tally" && <p className="soft figure push">{sums.filter(Boolean).join(" · ")}</p>}
    </div>
  );
}
