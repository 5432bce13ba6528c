import { expect, test } from 'vitest'
import { HOUR_MS, surplusOf } from '../../../src-main/model/backups'
import { DAY_MS } from '../../../src-main/model/retention'

const backupAt = (at, kind = 'automatic') => ({ name: `${at}-${kind}`, kind, at, bytes: 1 })

/** The ages in days of what is left after a backup at each of these times. */
function agesAfter(times, budget = Infinity) {
  let kept = []
  for (const now of times) {
    kept.unshift(backupAt(now))
    const surplus = surplusOf(kept, now, budget)
    kept = kept.filter((backup) => !surplus.includes(backup))
  }
  return kept.map(({ at }) => (times.at(-1) - at) / DAY_MS)
}
const hourly = Array.from({ length: 200 * 24 + 12 }, (_, hour) => hour * HOUR_MS)

test('a lab that is always on keeps hours, days and weeks', () => {
  const ages = agesAfter(hourly)
  expect(ages.filter((age) => age < 0.25)).toHaveLength(6)
  expect(ages.filter((age) => age > 0.25 && age < 6)).toHaveLength(6)
  expect(ages.length).toBeLessThanOrEqual(21)
  expect(ages.at(-1)).toBeGreaterThan(42)
  expect(ages.at(-1)).toBeLessThan(60)
})

test('a tight budget still keeps an hour, a day and a week back, and always the newest', () => {
  expect(agesAfter(hourly, 4).map((age) => Math.round(age * 24))).toEqual([0, 1, 12, 108])
  expect(agesAfter(hourly, 0)).toEqual([0])
})

test('time asleep costs no backups until they are 60 days old', () => {
  expect(agesAfter([0, HOUR_MS, 2 * HOUR_MS, 30 * DAY_MS])).toHaveLength(4)
  expect(agesAfter([0, HOUR_MS, 70 * DAY_MS])).toEqual([0])
  expect(surplusOf([backupAt(0)], 400 * DAY_MS, 0)).toEqual([])
})

test('damaged databases, the last of each kind asked for, and what is dated ahead all stay', () => {
  const now = 100 * DAY_MS
  const staying = [backupAt(now + DAY_MS), backupAt(now), backupAt(9, 'manual'), backupAt(8, 'replaced')]
  const going = [backupAt(7, 'manual'), backupAt(6, 'migration')]
  expect(surplusOf([...staying, ...going, backupAt(2, 'damaged'), backupAt(1, 'damaged')], now, 0)).toEqual(
    going,
  )
})
