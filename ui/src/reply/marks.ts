import type { PaymentId, Problem, Reply } from "../api/generated";

/** A stretch of the text, in the UTF-16 units that a text area counts. */
export interface Mark {
  start: number;
  end: number;
  kind: "fact" | "review" | "block";
  payments: PaymentId[];
}

/** Rust counts Unicode scalar values. */
function unitsOf(text: string): (scalar: number) => number {
  const offsets = [0];
  let units = 0;
  for (const scalar of text) {
    units += scalar.length;
    offsets.push(units);
  }
  return (scalar) => offsets[scalar] ?? text.length;
}

export function spanOf(text: string, problem: Problem): [number, number] {
  const units = unitsOf(text);
  return [units(problem.start), units(problem.end)];
}

/** In order and without overlaps: where spans cross, the graver one shows. */
export function marksOf({ text, facts, problems }: Reply): Mark[] {
  const units = unitsOf(text);
  const flagged = (kind: "review" | "block") =>
    problems.filter(({ verdict }) => verdict === kind).map((it) => ({ ...it, kind, payments: [] }));
  const spans = [
    ...facts.map((it) => ({ ...it, kind: "fact" as const })),
    ...flagged("review"),
    ...flagged("block"),
  ];
  const owners = new Array<(typeof spans)[number] | undefined>(text.length);
  for (const span of spans) owners.fill(span, units(span.start), units(span.end));
  const marks: Mark[] = [];
  for (const [place, owner] of owners.entries()) {
    const last = marks.at(-1);
    if (!owner) continue;
    if (last && owners[place - 1] === owner) last.end = place + 1;
    else marks.push({ start: place, end: place + 1, kind: owner.kind, payments: owner.payments });
  }
  return marks;
}

/** Keeps marks on their words while the check catches up. Those that the edit touched go. */
export function carry(marks: Mark[], before: string, after: string): Mark[] {
  const shorter = Math.min(before.length, after.length);
  let head = 0;
  while (head < shorter && before[head] === after[head]) head++;
  let tail = 0;
  while (tail < shorter - head && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const shift = after.length - before.length;
  return marks.flatMap((mark) => {
    if (mark.end <= head) return mark;
    if (mark.start < before.length - tail) return [];
    return { ...mark, start: mark.start + shift, end: mark.end + shift };
  });
}
