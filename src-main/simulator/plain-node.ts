import type { Card } from '../model/gpu'
import { DEFAULT_FOLDER, type LabNode, type NodeSettings } from '../model/node'

/** A solid-state disk and gigabit Ethernet, in bytes a second. */
const USUAL_RATES = { diskRate: 500e6, networkRate: 125e6 }

export interface NodeSize {
  cpuMilli: number
  memoryMiB: number
  cards: Pick<Card, 'model' | 'memoryMiB'>[]
}

/** A node that exists only in a simulation. */
export function plainNode(name: string, size: NodeSize, settings: Partial<NodeSettings>): LabNode {
  const cards = size.cards.map(({ model, memoryMiB }, index) => ({
    ...{ uuid: `${name}/${index}`, index, model, memoryMiB, partitioned: false },
  }))
  return {
    ...{ id: name, name, ssh: null, home: '/', formerRoots: [], lost: false },
    machine: { cores: size.cpuMilli / 1000, memoryMiB: size.memoryMiB, cards, ...USUAL_RATES },
    settings: { folder: DEFAULT_FOLDER, dedicated: false, cpuMilli: size.cpuMilli, ...settings },
  }
}
