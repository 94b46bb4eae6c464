import type { WriteView } from "../api/generated";
import { money } from "../format/money";
import { count, writeKinds } from "../format/words";

type Summed = Pick<WriteView, "kind" | "amount" | "currency" | "decimals">;

/** Such as "400 refunds totalling $19,600.00", for each kind and currency. A hold returns no money. */
export function totalsOf(writes: Summed[], locale?: string): string[] {
  const totals = new Map<string, Summed & { number: number }>();
  for (const write of writes) {
    const key = `${write.kind} ${write.currency}`;
    const { amount, number } = totals.get(key) ?? { amount: 0, number: 0 };
    totals.set(key, { ...write, amount: amount + write.amount, number: number + 1 });
  }
  return [...totals]
    .sort(([one], [other]) => one.localeCompare(other))
    .map(([, total]) => {
      const noun = writeKinds[total.kind].toLowerCase();
      const link = total.number === 1 ? "of" : "totalling";
      return `${count(total.number, noun)} ${link} ${money(total.amount, total, locale)}`;
    });
}
