import { Refusal } from './notices'

/** When a desk is its owner's. Hours that end before they start run past midnight. */
export interface WorkingHours {
  /** The days on which they start. Monday is 0. */
  days: number[]
  /** Minutes after midnight. */
  from: number
  to: number
  /** Where they were typed, which need not be where the controller runs. */
  timeZone: string
}

const DAYS = ['Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday', 'Sunday']
export const DAY_MINUTES = 1440
const TIME = String.raw`(\d{1,2})(?:[:.]([0-5]\d))?\s*([ap]m)?`
const HOURS = new RegExp(String.raw`^([a-z\s,-]*?)[\s,]*${TIME}\s*-\s*${TIME}$`)

const dayNamed = (name: string): number =>
  name.length < 2 ? -1 : DAYS.findIndex((day) => day.toLowerCase().startsWith(name))

function parseDays(text: string): number[] | undefined {
  const ranges = text
    .replace(/\s*-\s*/g, '-')
    .replace(/^(daily|every day|)$/, 'mon-sun')
    .replace('weekdays', 'mon-fri')
  const days = new Set<number>()
  for (const range of ranges.split(/[\s,]+/)) {
    const [first = -1, last = first, extra] = range.split('-').map(dayNamed)
    if (first < 0 || last < 0 || extra !== undefined) return undefined
    for (let step = 0; step <= (last - first + 7) % 7; step++) days.add((first + step) % 7)
  }
  return [...days].sort()
}

function minutesOf([hour, minute = '0', half]: (string | undefined)[]): number {
  if (half && Number(hour) > 12) return NaN
  return (half ? (Number(hour) % 12) + (half === 'pm' ? 12 : 0) : Number(hour)) * 60 + Number(minute)
}

/** From `Mon-Fri 9:00-18:00`, `mon,wed 9am-5pm` or `22:00-6:00`, which is every day. */
export function parseWorkingHours(text: string): WorkingHours {
  const clean = text
    .trim()
    .toLowerCase()
    .replace(/[–—]|\s+to\s+/g, '-')
  const [, names, ...times] = HOURS.exec(clean) ?? []
  const days = names === undefined ? undefined : parseDays(names)
  const [from, to] = [minutesOf(times.slice(0, 3)), minutesOf(times.slice(3))]
  // "9-5" could end at five in the morning or in the afternoon.
  const isAmbiguous = to < from && from <= 12 * 60 && !times[5]
  if (!days || !(from < DAY_MINUTES && to <= DAY_MINUTES) || from === to || isAmbiguous)
    throw new Refusal('badHours', { text }, 'workingHours')
  return { days, from, to, timeZone: Intl.DateTimeFormat().resolvedOptions().timeZone }
}

export const clockTime = (minutes: number): string =>
  `${Math.floor(minutes / 60)}:${String(minutes % 60).padStart(2, '0')}`

export function formatWorkingHours({ days, from, to }: WorkingHours): string {
  const name = (day: number) => DAYS[day]?.slice(0, 3)
  const ranges = days
    .filter((day) => !days.includes(day - 1))
    .map((first) => {
      const last = days.find((day) => day >= first && !days.includes(day + 1)) ?? first
      return last === first ? name(first) : `${name(first)}-${name(last)}`
    })
  return `${ranges.join(',')} ${clockTime(from)}-${clockTime(to)}`
}

/** Making one takes far longer than using it. */
const clocks = new Map<string, Intl.DateTimeFormat>()

function clockIn(timeZone: string): Intl.DateTimeFormat {
  const clock =
    clocks.get(timeZone) ??
    new Intl.DateTimeFormat('en', {
      timeZone,
      weekday: 'long',
      hour: 'numeric',
      minute: 'numeric',
      hourCycle: 'h23',
    })
  clocks.set(timeZone, clock)
  return clock
}

export function isTimeZone(name: string): boolean {
  try {
    return Boolean(clockIn(name))
  } catch {
    return false
  }
}

export function isWithin({ days, from, to, timeZone }: WorkingHours, time: number): boolean {
  const parts = Object.fromEntries(
    clockIn(timeZone)
      .formatToParts(time)
      .map(({ type, value }) => [type, value]),
  )
  const [day, minute] = [DAYS.indexOf(parts.weekday ?? ''), Number(parts.hour) * 60 + Number(parts.minute)]
  if (from < to) return days.includes(day) && minute >= from && minute < to
  return minute >= from ? days.includes(day) : minute < to && days.includes((day + 6) % 7)
}
