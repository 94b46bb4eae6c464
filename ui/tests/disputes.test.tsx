import { screen, waitFor } from "@testing-library/react";
import { expect, test } from "vitest";
import { DAY, HOUR } from "../src/format/time";
import { deadlineLook } from "../src/kit/Deadline";
import { caseFile, row } from "./support/fixtures";
import { click, open } from "./support/window";

test.each([
  [9 * DAY, "Dispute due in 9 days", "plain"],
  [3 * DAY, "Dispute due in 3 days", "warn"],
  [30 * HOUR, "Dispute due in 30 hours", "bad"],
  [HOUR / 2, "Dispute due in 30 min", "bad"],
  [0, "Dispute overdue", "bad"],
])("a deadline that is %i ms away says %s", (left, words, tone) => {
  expect(deadlineLook(left)).toMatchObject({ words, tone });
});

test("the inbox and the case show a deadline, and the evidence is copied", async () => {
  const due_by = new Date(Date.now() + 3.5 * DAY).toISOString();
  const dispute = {
    ...{ id: "dp_1", payment: "ch_1", shown: "$49.00", inquiry: false, due_by },
    provider: "stripe" as const,
    reason: "The bank gave no reason",
    advice: "Submit the facts.",
    evidence: { other_payment: null, text: "The disputed payment is ch_1." },
  };
  const sent = open(
    "inbox",
    { cases: () => [row("kim", { due_by })], case: () => caseFile("kim", { disputes: [dispute] }) },
    "case_kim",
  );
  await click("Copy the evidence");
  expect(screen.getAllByText("Dispute due in 3 days")).toHaveLength(2);
  screen.getByText("Submit the facts.");
  await waitFor(() => expect(sent("copy")).toEqual([{ text: dispute.evidence.text }]));
});
