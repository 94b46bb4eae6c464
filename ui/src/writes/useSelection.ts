import { useState } from "react";
import type { WriteId, WriteView } from "../api/generated";

type Listed = Pick<WriteView, "id" | "case">;

interface Choice {
  write: Listed;
  /** The other writes of its case. They were there already, so none of them replaces it. */
  siblings: WriteId[];
}

function choose(write: Listed, writes: Listed[]): Choice {
  const siblings = writes.filter((it) => it.case === write.case && it.id !== write.id);
  return { write, siblings: siblings.map(({ id }) => id) };
}

/**
 * The write that keys act on: at first, the first. When it leaves the list, the choice passes to
 * a new write of the same case, as after an edit. Without one, nothing is chosen.
 */
export function useSelection<W extends Listed>(writes: W[]) {
  const [choice, setChoice] = useState<Choice | null>(null);
  const write = choice ? successorOf(choice, writes) : writes[0];
  if (write) {
    const now = choose(write, writes);
    const same = write.id === choice?.write.id && String(now.siblings) === String(choice.siblings);
    if (!same) setChoice(now);
  }
  function select(id: WriteId) {
    const wanted = writes.find((it) => it.id === id);
    if (wanted) setChoice(choose(wanted, writes));
  }
  return [write, select] as const;
}

function successorOf<W extends Listed>({ write, siblings }: Choice, writes: W[]) {
  return (
    writes.find(({ id }) => id === write.id) ??
    writes.find((it) => it.case === write.case && !siblings.includes(it.id))
  );
}
