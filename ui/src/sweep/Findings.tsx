import { CheckCheck, RefreshCw } from "lucide-react";
import { useState } from "react";
import { act } from "../api/desk";
import type { Sweep, SweepTotal, Swept } from "../api/generated";
import { useWorkspace } from "../app/context";
import { CaseLink } from "../case/CaseLink";
import { money } from "../format/money";
import { moment } from "../format/time";
import { count, shortId } from "../format/words";
import { Age } from "../kit/Age";
import { Button, IconButton } from "../kit/Button";
import { Filters } from "../kit/Filters";
import { NextButton } from "../kit/NextButton";
import { Notice } from "../kit/Notice";
import { type Layout, PickTable } from "../kit/PickTable";
import { Empty } from "../kit/States";
import { daysOf, periodWords } from "./period";

/** More rows than this would make every tick slow. */
const MOST_ROWS = 1000;

const whose = (swept: Swept) => swept.email ?? swept.customer ?? "A guest with no address";

const layout: Layout<Swept> = {
  label: "Findings",
  idOf: (swept) => swept.id,
  nameOf: (swept) => `${money(swept.amount, swept)} of ${whose(swept)}`,
  mayPick: (swept) => !swept.case,
  columns: [
    {
      title: "Customer",
      width: "29%",
      cell: (swept) => (
        <>
          {swept.case ? (
            <CaseLink id={swept.case}>{whose(swept)}</CaseLink>
          ) : (
            <p className="clip swept-name">{whose(swept)}</p>
          )}
          <p className="small clip">
            {moment(swept.at)}
            {swept.case && " · has a case"}
          </p>
        </>
      ),
    },
    {
      title: "Finding",
      cell: ({ title, reasons }) => (
        <>
          <p>{title}</p>
          <p className="small reasons">{reasons.join(" · ")}</p>
        </>
      ),
    },
    {
      title: "Payments",
      width: "136px",
      cell: ({ id, keep, payments }) => (
        <div title={payments.join("\n")}>
          <code>{shortId(id)}</code>
          <p className="small clip">
            {keep && payments.length === 2 ? (
              <>
                repeats <code>{shortId(keep)}</code>
              </>
            ) : (
              `and ${payments.length - 1} more`
            )}
          </p>
        </div>
      ),
    },
    {
      title: "Amount",
      width: "132px",
      figure: true,
      cell: (swept) => (
        <>
          <strong>{money(swept.extra || swept.held || swept.amount, swept)}</strong>
          <p className="small">{swept.extra ? "extra" : swept.held ? "on hold" : "each"}</p>
        </>
      ),
    },
  ],
};

interface Props {
  sweep: Sweep;
  readAt: string;
  /** The incident's totals stand above, and follow the refunds. */
  joined: boolean;
}

export function Findings({ sweep, readAt, joined }: Props) {
  const { me } = useWorkspace();
  const [weak, setWeak] = useState(false);
  const all = weak ? sweep.possible : sweep.findings;
  const waiting = all.filter((it) => !it.case);
  const rows = [...waiting, ...all.filter((it) => it.case)].slice(0, MOST_ROWS);
  // Two subscriptions add to neither sum, since what is owed depends on which one is kept.
  const totals = sweep.totals.filter((total) => total.amount > 0 || total.held > 0);
  return (
    <>
      <div className="sweep-summary stack">
        <div className="row">
          <p className="soft figure">
            {count(sweep.payments, "payment")}, {periodWords(sweep.period, readAt)} · read{" "}
            <Age of={readAt} ago />
          </p>
          {me.works && (
            <IconButton
              icon={RefreshCw}
              label="Read this period again"
              run={() => act("start_sweep", daysOf(sweep.period))}
            />
          )}
          <span className="grow" />
          <Filters
            inline
            label="Strength of the evidence"
            options={{ strong: "Strong evidence", weak: "Weak evidence" }}
            counts={{ strong: sweep.findings.length, weak: sweep.possible.length }}
            value={weak ? "weak" : "strong"}
            onChange={(strength) => setWeak(strength === "weak")}
          />
        </div>
        {!weak && !joined && totals.length > 0 && (
          <ul className="row wrap sweep-totals" aria-label="Totals">
            {totals.map((total) => (
              <Total key={total.currency} total={total} />
            ))}
          </ul>
        )}
        {weak && all.length > 0 && (
          <Notice>These may be two real purchases. They are in no total.</Notice>
        )}
        {sweep.gaps.length > 0 && (
          <Notice tone="warn">
            {sweep.gaps.map((gap) => (
              <p key={gap}>{gap}</p>
            ))}
          </Notice>
        )}
      </div>
      {rows.length === 0 ? (
        <Empty icon={CheckCheck} title={weak ? "No doubtful pairs" : "No duplicates found"} />
      ) : (
        <PickTable
          key={String(weak)}
          layout={layout}
          rows={rows}
          ticked={weak ? undefined : "at first"}
        >
          {(picked) => (
            <>
              <p className="grow soft figure" role="status">
                {waiting.length > 0
                  ? `${picked.length} chosen, of ${waiting.length} without a case.`
                  : "Each of these has a case."}
                {all.length > rows.length && ` The first ${MOST_ROWS} are shown.`}
              </p>
              {me.works && waiting.length > 0 && <Open picked={picked} />}
              {me.works && waiting.length === 0 && !joined && (
                <NextButton
                  words="Go on with their cases"
                  run={() => act("open_swept", { chosen: [], investigate: false })}
                />
              )}
            </>
          )}
        </PickTable>
      )}
    </>
  );
}

function Total({ total }: { total: SweepTotal }) {
  return (
    <li className="figure">
      <strong>{money(total.amount, total)}</strong>
      <p className="small">
        too much, in {count(total.findings, "finding")}
        {total.held > 0 && ` · ${money(total.held, total)} on hold`}
      </p>
    </li>
  );
}

function Open({ picked }: { picked: Swept[] }) {
  const chosen = picked.map(({ id }) => id);
  const open = (investigate: boolean) => act("open_swept", { chosen, investigate });
  return (
    <>
      <Button disabled={chosen.length === 0} run={() => open(false)}>
        Open without investigating
      </Button>
      <NextButton
        words={`Open and investigate ${chosen.length || ""}`}
        disabled={chosen.length === 0}
        run={() => open(true)}
      />
    </>
  );
}
