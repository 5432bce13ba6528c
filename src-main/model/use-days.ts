// A day is a date in this computer's time zone, numbered from 1970-01-01.
import { Refusal } from './notices'

const DAY_MS = 86_400_000

export function dayOf(time: number): number {
  const date = new Date(time)
  return Date.UTC(date.getFullYear(), date.getMonth(), date.getDate()) / DAY_MS
}

/** Not always 24 hours after the last, because clocks change. */
export function nextMidnight(time: number): number {
  const date = new Date(time)
  return new Date(date.getFullYear(), date.getMonth(), date.getDate() + 1).getTime()
}

export const formatDay = (day: number): string => new Date(day * DAY_MS).toISOString().slice(0, 10)

export function parseDay(text: string, field?: string): number {
  const day = /^\d{4}-\d\d-\d\d$/.test(text) ? Date.parse(text) / DAY_MS : NaN
  // Date.parse takes 30 February for a day in March.
  if (Number.isNaN(day) || formatDay(day) !== text) throw new Refusal('badDate', { text }, field)
  return day
}

export const firstOfMonth = (day: number): number => day - new Date(day * DAY_MS).getUTCDate() + 1
export const firstOfYear = (day: number): number =>
  Date.UTC(new Date(day * DAY_MS).getUTCFullYear(), 0, 1) / DAY_MS
