import { standingOf } from './logout'
import type { LabNode } from './node'
import type { Abilities } from './reading'

export type Enforcement = 'enforced' | 'partly' | 'accounted' | 'off'

/** Each way in which a subject can be handled, and what that comes to. */
const LEVELS = {
  time: { onNode: 'enforced' },
  log: { onNode: 'enforced' },
  memory: { cgroup: 'enforced', polled: 'enforced' },
  processes: { cgroup: 'enforced', needsLingering: 'partly', marked: 'partly' },
  logout: { survived: 'enforced', lingers: 'enforced', untried: 'partly', harmed: 'off' },
  cpus: { pinned: 'enforced', counted: 'accounted' },
  cpuPriority: { lowered: 'enforced', ownLogin: 'partly', dedicated: 'off' },
  ioPriority: { lowered: 'enforced', ignored: 'accounted', dedicated: 'off' },
  gpus: { hidden: 'partly' },
  traffic: { counted: 'accounted' },
} as const satisfies Record<string, Record<string, Enforcement>>

export type Subject = keyof typeof LEVELS
export type Way<S extends Subject> = keyof (typeof LEVELS)[S]
export type Protection = { [S in Subject]: { subject: S; way: Way<S>; level: Enforcement } }[Subject]

function handled<S extends Subject>(subject: S, way: Way<S>): Protection {
  return { subject, way, level: LEVELS[subject][way] } as Protection
}

/** What Labyard enforces on a node, and what it only counts. */
export function protectionsOf({ settings, machine, logout }: LabNode, abilities: Abilities): Protection[] {
  const { cgroups, memoryController, cpuSharedByLogin, ioPriority, cores } = abilities
  const { dedicated, pinning } = settings
  return [
    handled('time', 'onNode'),
    handled('memory', memoryController ? 'cgroup' : 'polled'),
    handled('log', 'onNode'),
    handled('processes', cgroups === 'inUse' ? 'cgroup' : cgroups === 'unavailable' ? 'marked' : cgroups),
    ...(abilities.logout ? [handled('logout', standingOf(abilities.logout, logout))] : []),
    handled('cpus', pinning && cores.length > 0 ? 'pinned' : 'counted'),
    handled('cpuPriority', dedicated ? 'dedicated' : cpuSharedByLogin ? 'ownLogin' : 'lowered'),
    handled('ioPriority', dedicated ? 'dedicated' : ioPriority ? 'lowered' : 'ignored'),
    ...(machine.cards.length > 0 ? [handled('gpus', 'hidden')] : []),
    handled('traffic', 'counted'),
  ]
}
