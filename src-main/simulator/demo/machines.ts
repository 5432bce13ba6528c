import { DEFAULT_FOLDER, type LabNode } from '../../model/node'

export interface Build {
  cores: number
  memoryGiB: number
  /** What it offers, if not all. */
  cpuMilli?: number
  cards?: { count: number; model: string; memoryGiB: number }
  /** Makes it a desk, at which this member works. */
  owner?: string
}

export function pretendRecord(
  name: string,
  { cores, memoryGiB, cpuMilli, cards: kind, owner }: Build,
): LabNode {
  const cards = Array.from({ length: kind?.count ?? 0 }, (_, index) => ({
    ...{ uuid: `GPU-simulated-${name}-${index}`, index, partitioned: false },
    ...{ model: kind?.model ?? '', memoryMiB: (kind?.memoryGiB ?? 0) * 1024 },
  }))
  return {
    ...{ id: name, name, home: '/home/labyard', formerRoots: [], lost: false, sharedAccount: true },
    // No name under .invalid can ever be looked up.
    ssh: { host: `${name}.invalid`, port: 22, user: 'labyard', hostKey: '', login: { kind: 'none' } },
    machine: { cores, memoryMiB: memoryGiB * 1024, cards, diskRate: 1024 ** 3, networkRate: 1.25e9 },
    settings: { folder: DEFAULT_FOLDER, dedicated: !owner, owner, cpuMilli },
  }
}

export const MACHINES: Record<string, Build> = {
  atlas: { cores: 64, memoryGiB: 256, cards: { count: 4, model: 'NVIDIA A100', memoryGiB: 40 } },
  boreas: { cores: 32, memoryGiB: 128, cards: { count: 2, model: 'NVIDIA GeForce RTX 4090', memoryGiB: 24 } },
  cirrus: { cores: 48, memoryGiB: 192 },
  dune: { cores: 32, memoryGiB: 512 },
  // Members ask for CPUs in pairs, so one is always left here for a visitor's first job.
  ember: { cores: 4, memoryGiB: 16, cpuMilli: 3500 },
  'fox-desk': {
    ...{ cores: 16, memoryGiB: 64, owner: 'fox' },
    cards: { count: 1, model: 'NVIDIA GeForce RTX 3090', memoryGiB: 24 },
  },
  'hare-desk': {
    ...{ cores: 16, memoryGiB: 64, owner: 'hare' },
    cards: { count: 1, model: 'NVIDIA GeForce RTX 4070', memoryGiB: 12 },
  },
  'otter-desk': { cores: 12, memoryGiB: 32, owner: 'otter' },
}
