import type { CardReading } from '../../model/gpu'
import type { Attempt } from '../../model/job'
import { notice, type Notice } from '../../model/notices'
import type { TaskUsage } from '../../model/reading'

const IDLE_PERCENT = 5
/** Longer than loading a model, a data set or a checkpoint usually takes. */
const IDLE_WARNING_MS = 600_000

type GpuUse = Pick<TaskUsage, 'gpuMemoryMiB' | 'gpuPercent'>

const sumOrUnknown = (values: (number | null)[]): number | null =>
  values.reduce((sum, value) => (sum === null || value === null ? null : sum + value), 0)

/** A card says only how busy it is as a whole, so a share that has a process on it is given all of that. */
function useOf(card: CardReading, attemptId: string, isShare: boolean): GpuUse {
  if (card.problem) return { gpuMemoryMiB: null, gpuPercent: null }
  const own = card.processes.filter((process) => process.attemptId === attemptId)
  const ownMiB = sumOrUnknown(own.map(({ memoryMiB }) => memoryMiB))
  // All that happens on a whole card is its holder's doing, even in a process that is not recognised as theirs.
  return { gpuMemoryMiB: ownMiB, gpuPercent: isShare && own.length === 0 ? 0 : card.busyPercent }
}

/** Follows what one attempt does with the cards, its own and others. */
export class GpuWitness {
  warnings: Notice[] = []
  private idleSince: number | undefined

  observe({ id, grant, intent }: Attempt, isShare: boolean, cards: CardReading[], now: number): GpuUse {
    const uses = cards
      .filter(({ uuid }) => grant.cards.includes(uuid))
      .map((card) => useOf(card, id, isShare))
    // One idle card among several is wasted all the same.
    const hasIdleCard =
      intent === 'run' && uses.some(({ gpuPercent }) => gpuPercent !== null && gpuPercent < IDLE_PERCENT)
    this.idleSince = hasIdleCard ? (this.idleSince ?? now) : undefined
    const idleMs = now - (this.idleSince ?? now)
    const strayed = cards.filter(
      ({ uuid, processes }) =>
        !grant.cards.includes(uuid) && processes.some(({ attemptId }) => attemptId === id),
    )
    this.warnings = [
      ...(idleMs >= IDLE_WARNING_MS
        ? [notice('idleGpu', { seconds: Math.floor(idleMs / 60_000) * 60 })]
        : []),
      ...(strayed.length > 0 ? [notice('strayGpu', { cards: strayed.map(({ index }) => index) })] : []),
    ]

    if (uses.length === 0) return { gpuMemoryMiB: null, gpuPercent: null }
    const percent = sumOrUnknown(uses.map(({ gpuPercent }) => gpuPercent))
    return {
      gpuMemoryMiB: sumOrUnknown(uses.map(({ gpuMemoryMiB }) => gpuMemoryMiB)),
      gpuPercent: percent === null ? null : Math.round(percent / uses.length),
    }
  }
}
