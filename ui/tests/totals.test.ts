import { expect, test } from "vitest";
import { totalsOf } from "../src/approvals/totals";

test("currencies, and holds, are never added together", () => {
  const usd = { kind: "refund", currency: "usd", decimals: 2 } as const;
  const writes = [
    { ...usd, kind: "void", amount: 700 } as const,
    { ...usd, amount: 4900 },
    { ...usd, currency: "jpy", decimals: 0, amount: 500 },
    { ...usd, amount: 10 },
  ];
  expect(totalsOf(writes, "en-US")).toEqual([
    "1 refund of ¥500",
    "2 refunds totalling $49.10",
    "1 hold release of $7.00",
  ]);
});
