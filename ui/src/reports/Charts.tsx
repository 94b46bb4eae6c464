import type { ReactNode } from "react";
import type { Count, Report } from "../api/generated";
import { span } from "../format/time";
import { count, type Tone } from "../format/words";
import { Scroll } from "../kit/Scroll";
import "./reports.css";

const duration = (seconds: number | null) => (seconds === null ? "–" : span(seconds * 1000));

/** A cost of a few tenths of a cent should not read as nothing. */
const dollars = (micro: number | null) =>
  micro === null ? "–" : `$${(micro / 1e6).toFixed(micro > 0 && micro < 1e6 ? 3 : 2)}`;

/** `children` stand above the figures. */
export function Charts({ report, children }: { report: Report; children?: ReactNode }) {
  const { seconds_to_approval: approval, micro_usd_per_case: cost, refunded } = report;
  const reply = report.seconds_to_reply;
  const refunds = refunded.reduce((sum, { refunds }) => sum + refunds, 0);
  const score = report.mean_score === null ? "" : `, mean score ${report.mean_score.toFixed(1)}`;
  const unpriced = report.unpriced_cases > 0 ? `; ${report.unpriced_cases} more had no price` : "";
  return (
    <Scroll className="report">
      {children}
      <dl className="tiles">
        <Tile title="Cases" note={`${report.reviewed} reviewed${score}`}>
          {report.cases}
        </Tile>
        <Tile title="Refunded" note={count(refunds, "refund")}>
          {refunded.map(({ currency, shown }) => (
            <span key={currency}>{shown}</span>
          ))}
          {refunds === 0 && "–"}
        </Tile>
        <Tile
          title="Median time to reply"
          note={reply.count > 0 ? `9 in 10 within ${duration(reply.p90)}` : "No reply yet"}
        >
          {duration(reply.median)}
        </Tile>
        <Tile title="Median cost per case" note={`${dollars(cost.total)} in all`}>
          {dollars(cost.median)}
        </Tile>
      </dl>
      <div className="charts">
        <Bars title="Customers answered" note="By how the case stands" counts={report.answered} />
        <Bars title="Not answered" note="The other cases" counts={report.unanswered} tone="warn" />
        <Bars title="Findings" note="What each case was about" counts={report.findings} />
        <Bars
          title="Duplicates by day"
          note="When the extra payment was taken"
          counts={report.duplicates_by_day}
        />
        <Bars title="Replies" note="Sent or copied, by person" counts={report.replies_by_person} />
        <Bars title="Approvals" note="By person" counts={report.approvals_by_person} />
        <Bars title="Time to reply" note={count(reply.count, "customer")} counts={reply.bars} />
        <Bars
          title="Time to approval"
          note={`${count(approval.count, "approval")}, half within ${duration(approval.median)}`}
          counts={approval.bars}
        />
        <Bars
          title="Cost per case"
          note={count(cost.count, "case") + unpriced}
          counts={cost.bars}
        />
        <Bars
          title="Trouble with Claude"
          note={`No answer, or an unusable one, in ${count(report.protocol_faults.cases, "case")}`}
          counts={report.protocol_faults.kinds}
          tone="bad"
        />
        <Bars
          title="Unfinished work"
          note={`The work fell short, in ${count(report.incomplete_outcomes.cases, "case")}`}
          counts={report.incomplete_outcomes.kinds}
          tone="warn"
        />
        <Bars title="Flags" note="Why cases came up for review" counts={report.flags} tone="warn" />
      </div>
    </Scroll>
  );
}

function Tile({ title, note, children }: { title: string; note: string; children: ReactNode }) {
  return (
    <div className="card card-part">
      <dt className="small">{title}</dt>
      <dd className="figure tile-figure">{children}</dd>
      <dd className="small">{note}</dd>
    </div>
  );
}

interface BarsProps {
  title: string;
  note: string;
  counts: Count[];
  tone?: Tone;
}

/** A table first, so that it reads the same without the bars. An empty one is left out. */
function Bars({ title, note, counts, tone = "accent" }: BarsProps) {
  const most = Math.max(0, ...counts.map((it) => it.count));
  if (most === 0) return null;
  return (
    <section className="card card-part stack" data-tone={tone}>
      <div>
        <h3>{title}</h3>
        <p className="small">{note}</p>
      </div>
      <table className="bars" aria-label={title}>
        <tbody>
          {counts.map((it) => (
            <tr key={it.key}>
              <th scope="row">{it.label}</th>
              <td>
                <div className="row">
                  {it.count > 0 && <span style={{ width: `${(85 * it.count) / most}%` }} />}
                  <data className="figure" value={it.count}>
                    {it.count}
                  </data>
                </div>
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}
