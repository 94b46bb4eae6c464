import type { Look } from "../format/words";

export function Badge({ look, bare }: { look: Look; bare?: boolean }) {
  return (
    <span className={bare ? "badge bare" : "badge"} data-tone={look.tone}>
      <look.icon />
      <span>{look.words}</span>
    </span>
  );
}
