import { call } from "../api/desk";
import type { TiedOut } from "../api/generated";
import { count } from "../format/words";
import { Notice } from "../kit/Notice";
import { SaveDialog } from "./SaveDialog";

export function FinanceDialog() {
  return (
    <SaveDialog
      title="A file for finance"
      period={{
        label: "Money that moved",
        initial: "last_month",
        offered: ["last_month", "this_month"],
      }}
      save={(dates) => call("finance_file", { dates })}
      receipt={(saved) => <Totals saved={saved} />}
    />
  );
}

function Totals({ saved }: { saved: TiedOut }) {
  const { rows, totals, lagging, without_settlement, without_settlement_at } = saved;
  return (
    <>
      <p>Saved {count(rows, "row")}.</p>
      {totals.map(({ currency, shown }) => (
        <p key={currency}>It holds {shown}.</p>
      ))}
      {lagging.map(({ account, shown }) => (
        <Notice key={account} tone="warn">
          {shown}
        </Notice>
      ))}
      {without_settlement > 0 && (
        <Notice tone="warn">
          {without_settlement_at} gave no settled amount or fee for{" "}
          {count(without_settlement, "row")}. A Stripe key has to read the balance, and PayPal lists
          a refund some hours late.
        </Notice>
      )}
    </>
  );
}
