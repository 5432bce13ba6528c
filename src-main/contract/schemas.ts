// The pieces that the methods' inputs are made of.
import { z } from 'zod'
import { MAX_PRIORITY } from '../model/queues/config'
import { formatAmount, formatMemory, formatRate } from '../model/units'

/** The message carries the bounds in the user's units, for the `outOfRange` notice. */
export function between(least: number, most: number, format: (value: number) => string = String) {
  const error = `${format(least)}…${format(most)}`
  return z.number().min(least, error).max(most, error).int()
}

export const nothing = z.object({})
export const text = z.string().max(4096)
export const path = text.regex(/^[^\0\n]+$/)
export const named = z.strictObject({ name: text })
export const cpuMilli = between(10, 100_000_000, (amount) => formatAmount('cpuMilli', amount))
export const memoryMiB = between(1, 1024 ** 3, formatMemory)
export const rate = between(1024, 1024 ** 4, formatRate)
export const priority = between(-MAX_PRIORITY, MAX_PRIORITY)

export const jobId = z.number().int()
export const jobIds = z.strictObject({ ids: z.array(jobId).max(100_000) })
/** A task's index or, in a job with stages or a driver, a name like `map/7`. */
export const taskName = z.union([z.number().int(), text])
