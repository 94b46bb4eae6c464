import type { Period } from "../api/generated";
import { calendarDate } from "../format/time";

/** A period ends just before `until`. */
const lastMoment = ({ until }: Period) => until && new Date(Date.parse(until) - 1).toISOString();

export function daysOf(period: Period) {
  return { since: period.since.slice(0, 10), until: lastMoment(period)?.slice(0, 10) ?? null };
}

export function periodWords(period: Period, openEnd = new Date().toISOString()) {
  return `from ${calendarDate(period.since)} to ${calendarDate(lastMoment(period) ?? openEnd)}`;
}
