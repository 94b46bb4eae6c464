import { Check, CheckCheck, Clock, Hand, Minus, TriangleAlert } from "lucide-react";
import { useState } from "react";
import { ToggleButton, ToggleButtonGroup } from "react-aria-components";
import { act } from "../api/desk";
import type { Affected, IncidentView, Left } from "../api/generated";
import { useWorkspace } from "../app/context";
import { CaseLink } from "../case/CaseLink";
import { count, type Look } from "../format/words";
import { Badge } from "../kit/Badge";
import { Button } from "../kit/Button";
import { dialog, FormDialog } from "../kit/dialogs";
import { NextButton } from "../kit/NextButton";
import { Scroll } from "../kit/Scroll";
import { Empty } from "../kit/States";
import { reconcile } from "../writes/Recovery";
import { periodWords } from "./period";
import { type Step, sumOf } from "./Steps";

const PAGE = 200;

const groups = {
  affected: { words: "Affected", holds: () => true },
  refunded: { words: "Refunded", holds: (it: Affected) => it.refunded },
  told: { words: "Told", holds: (it: Affected) => it.told },
  left: { words: "Left", holds: (it: Affected) => it.left !== null },
};
type Group = keyof typeof groups;

const onwards = {
  investigate: "Go on to investigate",
  approve: "Go on to approve",
  tell: "Go on to tell them",
};

const yes: Look = { words: "Yes", tone: "good", icon: Check };
const no: Look = { words: "No", tone: "plain", icon: Minus };
const toDo = { tone: "warn", icon: Hand } as const;
const waits = { tone: "plain", icon: Clock } as const;
const amiss = { tone: "bad", icon: TriangleAlert } as const;

/** The words come from Rust, with the customer. */
const lefts: Record<Left, Omit<Look, "words">> = {
  investigation: toDo,
  approval: toDo,
  reply: toDo,
  person: toDo,
  second_approval: waits,
  provider: waits,
  delivery: waits,
  customer: waits,
  closed_owing: amiss,
  closed_untold: amiss,
};

interface Props {
  incident: IncidentView;
  show: (step: Step) => void;
}

export function IncidentTally({ incident, show }: Props) {
  const [chosen, choose] = useState<Group | null>(null);
  const group = chosen ?? (incident.left > 0 ? "left" : "affected");
  const owed = sumOf(incident.totals, "owed");
  const notes = {
    affected: periodWords(incident.period),
    refunded: sumOf(incident.totals, "refunded"),
    told: "",
    left: owed && `${owed} still owed`,
  };
  const caseless = group === "affected" || group === "left" ? incident.without_case : 0;
  const customers = incident.customers.filter(groups[group].holds);
  return (
    <>
      <ToggleButtonGroup
        className="incident-tiles"
        aria-label="Tally"
        selectedKeys={[group]}
        onSelectionChange={([id]) => id && choose(id as Group)}
      >
        {(Object.keys(groups) as Group[]).map((id) => (
          <ToggleButton key={id} id={id} className="card">
            <span>
              <strong className="figure">{incident[id]}</strong> {groups[id].words}
            </span>{" "}
            <span className="small figure">{notes[id]}</span>
          </ToggleButton>
        ))}
      </ToggleButtonGroup>
      <div className="pick-bar row">
        <p className="grow soft" role="status">
          {incident.left === 0 ? "Nobody is left. " : "Click a customer to open their case. "}
          {caseless > 0 && `${count(caseless, "finding has", "findings have")} no case. `}
          {caseless > 0 && (
            <Button kind="link" run={() => show("find")}>
              Back to Find
            </Button>
          )}
        </p>
        <Actions incident={incident} show={show} />
      </div>
      {customers.length > 0 ? (
        <Customers key={group} customers={customers} />
      ) : (
        <Empty icon={CheckCheck} title="No cases here" />
      )}
    </>
  );
}

function Actions({ incident: { next, left, customers }, show }: Props) {
  const { me } = useWorkspace();
  if (!me.works) return null;
  const end = () => dialog.open(<EndDialog left={left} />);
  if (left === 0) return <NextButton words="End the incident…" run={end} />;
  return (
    <>
      <Button kind="quiet" run={end}>
        End the incident…
      </Button>
      {customers.some((it) => it.left === "provider") && (
        <Button run={reconcile}>Try again now</Button>
      )}
      {next !== "tally" && <NextButton words={onwards[next]} run={() => show(next)} />}
    </>
  );
}

function Customers({ customers }: { customers: Affected[] }) {
  const [most, setMost] = useState(PAGE);
  return (
    <Scroll className="pick-scroll">
      <table className="pick-table incident-customers" aria-label="Customers">
        <thead>
          <tr>
            <th>Customer</th>
            <th>About</th>
            <th>Refunded</th>
            <th>Told</th>
            <th>Left to do</th>
          </tr>
        </thead>
        <tbody>
          {customers.slice(0, most).map((it) => (
            <tr key={it.case}>
              <td>
                <CaseLink id={it.case}>{it.email || "No address"}</CaseLink>
              </td>
              <td className="soft clip">{it.headline}</td>
              <td>
                <Badge bare look={it.refunded ? yes : no} />
              </td>
              <td>
                <Badge bare look={it.told ? yes : no} />
              </td>
              <td>
                {it.left && <Badge bare look={{ ...lefts[it.left], words: it.left_words ?? "" }} />}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      {customers.length > most && (
        <Button kind="quiet" run={() => setMost(most + PAGE)}>
          Show more
        </Button>
      )}
    </Scroll>
  );
}

function EndDialog({ left }: { left: number }) {
  return (
    <FormDialog title="End this incident?" action="End it" submit={() => act("end_incident", {})}>
      <p>
        {left > 0 && <strong>{count(left, "customer is", "customers are")} left. </strong>}
        The tally goes, for the whole team, and the next sweep begins another. The cases stay as
        they are.
      </p>
    </FormDialog>
  );
}
