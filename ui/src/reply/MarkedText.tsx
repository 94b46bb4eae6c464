import { type PointerEvent, type Ref, useEffect } from "react";
import { pointedAt } from "../evidence/pointing";
import type { Mark } from "./marks";

interface Props {
  ref: Ref<HTMLTextAreaElement>;
  text: string;
  marks: Mark[];
  /** The marks are of an earlier text. */
  stale: boolean;
  onChange: (text: string) => void;
  onBlur: () => void;
}

function pointAt(mark: Mark | undefined) {
  const payments = mark?.payments ?? [];
  if (String(payments) !== String(pointedAt.get())) pointedAt.set(payments);
}

/** A plain text area over a copy of its text that carries the marks, so typing stays native. */
export function MarkedText({ ref, text, marks, stale, onChange, onBlur }: Props) {
  useEffect(() => () => pointAt(undefined), []);
  function hover({ clientX, clientY }: PointerEvent) {
    const under = document.elementsFromPoint(clientX, clientY).find((it) => it.matches("mark"));
    pointAt(marks.find(({ start }) => String(start) === under?.getAttribute("data-start")));
  }
  return (
    <div className="marked">
      <div className="marked-copy" dir="auto" aria-hidden data-stale={stale || undefined}>
        {marks.flatMap(({ start, end, kind }, place) => [
          text.slice(marks[place - 1]?.end ?? 0, start),
          // biome-ignore lint/suspicious/noArrayIndexKey: a mark has no identity but its place
          <mark key={place} data-kind={kind} data-start={start}>
            {text.slice(start, end)}
          </mark>,
        ])}
        {`${text.slice(marks.at(-1)?.end ?? 0)}\n`}
      </div>
      <textarea
        ref={ref}
        aria-label="Reply"
        dir="auto"
        placeholder="Write to the customer. Click a payment to insert it."
        value={text}
        onChange={({ target }) => onChange(target.value)}
        onBlur={onBlur}
        onKeyDown={({ key, currentTarget }) => key === "Escape" && currentTarget.blur()}
        onSelect={({ currentTarget: { selectionStart: caret } }) =>
          pointAt(marks.find(({ start, end }) => start <= caret && caret <= end))
        }
        onPointerMove={hover}
        onPointerLeave={() => pointAt(undefined)}
      />
    </div>
  );
}
