import { Refusal } from './notices'
import { parseDuration } from './units'

const MOMENT = /^(?:(today|tomorrow)|(\d{4})-(\d\d?)-(\d\d?))?(?:[ t]*(\d\d?):([0-5]\d)(?::([0-5]\d))?)?$/

/** A time on this computer's clock, from `22:00` (the next one), `tomorrow 9:00`, `2027-03-01 08:30` or `+2h`. */
export function parseMoment(text: string, now: number): number {
  const clean = text.trim().toLowerCase()
  const [, delay] = /^(?:in |(?:now ?)?\+)(.*)$/.exec(clean) ?? []
  if (delay !== undefined) return now + parseDuration(delay, 'startAt') * 1000

  const [whole, word, year, month, day, hours = 0, minutes = 0, seconds = 0] = MOMENT.exec(clean) ?? []
  const date = year ? new Date(Number(year), Number(month) - 1, Number(day)) : new Date(now)
  if (!whole || Number(hours) > 23 || (year && date.getMonth() !== Number(month) - 1))
    throw new Refusal('badMoment', { text }, 'startAt')
  const today = new Date(date).setHours(Number(hours), Number(minutes), Number(seconds), 0)
  if (word === 'tomorrow' || (!word && !year && today <= now)) date.setDate(date.getDate() + 1)
  return date.setHours(Number(hours), Number(minutes), Number(seconds), 0)
}

/** This parses back to the same second. */
export const exactMoment = (time: number): string => new Date(time).toLocaleString('sv')
