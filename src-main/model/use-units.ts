import { formatAmount, formatDuration, formatMemory, formatRate } from './units'
import type { Measure } from './use'

export function formatMeasure(measure: Measure, amount: number): string {
  if (measure === 'diskRate') return formatRate(amount)
  return measure === 'gpuMemoryMiB' ? formatMemory(amount) : formatAmount(measure, amount)
}

export const UNKNOWN = '–'

export const formatWholePercent = (percent: number | null): string =>
  percent === null ? UNKNOWN : `${Math.round(percent)}%`

export const formatWait = (seconds: number | null): string =>
  seconds === null ? UNKNOWN : formatDuration(seconds)

export function formatHours(hours: number | null): string {
  if (hours === null) return UNKNOWN
  if (hours > 0 && hours < 0.005) return '<0.01'
  return hours.toLocaleString('en', { maximumFractionDigits: hours < 10 ? 2 : hours < 100 ? 1 : 0 })
}
