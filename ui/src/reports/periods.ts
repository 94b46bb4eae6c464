import type { Dates } from "../api/generated";

export const periods = {
  week: "Last 7 days",
  month: "Last 30 days",
  quarter: "Last 90 days",
  ever: "All time",
};

export type Period = keyof typeof periods;

const DAY = 86_400_000;
const days = { week: 7, month: 30, quarter: 90, ever: null };

/** Today counts, and days are UTC's, as on the command line. */
export function datesOf(period: Period): Dates {
  const length = days[period];
  const first = length === null ? null : new Date(Date.now() - (length - 1) * DAY);
  return { since: first?.toISOString().slice(0, 10) ?? null, until: null };
}
