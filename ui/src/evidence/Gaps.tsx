import type { LookupView } from "../api/generated";
import { Notice } from "../kit/Notice";

/** What the lookup did not read. */
export function Gaps({ lookup: { completeness, gaps } }: { lookup: LookupView }) {
  if (completeness === "failed") {
    return (
      <Notice tone="warn">
        <strong>The payments could not be read</strong>
        <p>What is shown may be old or incomplete.</p>
      </Notice>
    );
  }
  if (gaps.length === 0) return null;
  return (
    <Notice tone="warn">
      <strong>Not everything was read</strong>
      {[...new Set(gaps)].map((gap) => (
        <p key={gap}>{gap}</p>
      ))}
    </Notice>
  );
}
