import type { Dates } from "../api/generated";
import { daysAgo } from "../format/time";

export const periods = {
  week: "Last 7 days",
  month: "Last 30 days",
  quarter: "Last 90 days",
  ever: "All time",
};

export type Period = keyof typeof periods;

const days = { week: 7, month: 30, quarter: 90, ever: null };

/** Today counts. */
export function datesOf(period: Period): Dates {
  const length = days[period];
  return { since: length === null ? null : daysAgo(length - 1), until: null };
}
