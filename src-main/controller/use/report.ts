import type { ValidInput } from '../../contract/inputs'
import type { ResourceHours, UsageReport, UsageRow } from '../../contract/use'
import { Refusal } from '../../model/notices'
import type { ResourceKind } from '../../model/resources'
import { addUse, figuresOf, noUse, type UseSums } from '../../model/use'
import { dayOf, firstOfMonth, formatDay, parseDay } from '../../model/use-days'
import type { Lab } from '../lab'

const HOUR_MS = 3_600_000
const PER_UNIT: Record<ResourceKind, number> = { cpuMilli: 1000, memoryMiB: 1024, gpus: 1 }

type Group = Pick<UsageRow, 'member' | 'queue'> & { sums: UseSums }

function hoursOf(sums: UseSums, kind: ResourceKind): ResourceHours {
  const hours = (amount: number) => amount / PER_UNIT[kind] / HOUR_MS
  const figures = figuresOf(sums, kind)
  return {
    booked: hours(sums[kind].booked),
    used: figures && hours(sums[kind].used),
    averagePercent: figures?.averagePercent ?? null,
    peakPercent: figures?.peakPercent ?? null,
  }
}

const rowOf = ({ member, queue, sums }: Group): UsageRow => ({
  member,
  queue,
  cpuMilli: hoursOf(sums, 'cpuMilli'),
  memoryMiB: hoursOf(sums, 'memoryMiB'),
  gpus: hoursOf(sums, 'gpus'),
})

/** Those who booked the most CPU come first. */
export function usageReport({ context }: Lab, { by, ...typed }: ValidInput<'use.report'>): UsageReport {
  const to = typed.to === undefined ? dayOf(context.clock.now()) : parseDay(typed.to, 'to')
  const from = typed.from === undefined ? firstOfMonth(to) : parseDay(typed.from, 'from')
  const period = { from: formatDay(from), to: formatDay(to) }
  if (from > to) throw new Refusal('periodBackwards', period, 'from')

  const groups = new Map<string, Group>()
  const total: Group = { member: null, queue: null, sums: noUse() }
  for (const share of context.use.accounts.between(from, to)) {
    const member = by === 'queue' ? null : share.member
    const queue = by === 'member' ? null : share.queue
    const key = `${member}\n${queue}`
    const group = groups.get(key) ?? { member, queue, sums: noUse() }
    groups.set(key, group)
    addUse(group.sums, share.sums)
    addUse(total.sums, share.sums)
  }
  const rows = [...groups.values()].map(rowOf).sort((a, b) => b.cpuMilli.booked - a.cpuMilli.booked)
  return { ...period, by, rows, total: rowOf(total) }
}
