import type { Guarantee, QueueConfig } from '../../../model/queues/config'
import { shareIn } from '../../../model/queues/shares'

/** 0% is also what an unset capacity means, so it goes with every other mode. */
type Mode = 'none' | 'percent' | 'weight' | 'amount' | 'mixed'

export function modeOf(guarantee: Guarantee): Mode {
  if (guarantee.unit === 'each')
    return Object.values(guarantee.of).every(({ unit }) => unit === 'amount') ? 'amount' : 'mixed'
  return guarantee.unit === 'percent' && guarantee.value === 0 ? 'none' : guarantee.unit
}

const modeIn = (config: QueueConfig, label: string): Mode => modeOf(shareIn(config, label).guarantee)

function modesInside(parent: QueueConfig, label: string): Mode[] {
  return [...new Set(parent.children.map((child) => modeIn(child, label)))].filter((mode) => mode !== 'none')
}

export interface LegacyBreach {
  code: 'mixedCapacityModes' | 'sharesOfNothing'
  queue: string
  label: string
}

/** The first place where the tree breaks a rule that only legacy queue mode has. Sums are `planProblems`' job. */
export function legacyBreach(parent: QueueConfig, queue = 'root'): LegacyBreach | undefined {
  const labels = new Set(
    parent.children.flatMap((child) => child.labelShares?.map(({ label }) => label) ?? []),
  )
  for (const label of ['', ...labels]) {
    const [inside, another] = modesInside(parent, label)
    if (!inside) continue
    if (another || inside === 'mixed') return { code: 'mixedCapacityModes', queue, label }
    if (queue === 'root') continue
    const own = modeIn(parent, label)
    if (own === 'none' && inside !== 'weight') return { code: 'sharesOfNothing', queue, label }
    if ((own === 'amount') !== (inside === 'amount')) return { code: 'mixedCapacityModes', queue, label }
  }
  for (const child of parent.children) {
    const breach = legacyBreach(child, `${queue}.${child.name}`)
    if (breach) return breach
  }
  return undefined
}

/** Whether legacy mode lets the percentages inside `parent` add up to 0 without being told to. */
export const allowsZeroSum = (parent: QueueConfig, label: string): boolean =>
  ['weight', 'amount'].includes(modeIn(parent, label)) || modesInside(parent, label).includes('amount')
