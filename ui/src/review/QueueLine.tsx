import { Check, Dices, Flag, TriangleAlert } from "lucide-react";
import type { QueueRow } from "../api/generated";
import { day } from "../format/time";
import { caseStates, type Look } from "../format/words";
import { Badge } from "../kit/Badge";

/** An erased case has no address to go by. */
export const nameOf = (row: QueueRow) => row.email || row.id;

const mismatch: Look = { words: "Replay mismatch", tone: "bad", icon: TriangleAlert };

function lookOf({ reviewed, review, flags, reasons: [reason], state }: QueueRow): Look {
  if (reviewed && review) return { words: `Scored ${review.score}`, tone: "good", icon: Check };
  if (!reason) return caseStates[state];
  return flags.length > 0
    ? { words: reason, tone: "warn", icon: Flag }
    : { words: reason, tone: "plain", icon: Dices };
}

export function QueueLine({ row, mismatched }: { row: QueueRow; mismatched?: boolean }) {
  const more = row.reviewed ? 0 : row.flags.length - 1;
  return (
    <>
      <span className="row">
        <strong className="grow clip">{nameOf(row)}</strong>
        <time className="small" dateTime={row.opened}>
          {day(row.opened)}
        </time>
      </span>
      <span className="soft clip">{row.headline ?? "No finding"}</span>
      <span className="row">
        <Badge bare look={mismatched ? mismatch : lookOf(row)} />
        {more > 0 && <span className="small">+{more}</span>}
      </span>
    </>
  );
}
