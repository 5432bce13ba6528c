import type { Enforcement, Protection, Subject, Way } from '../../../model/protections'

const DEDICATED = 'Nobody works at this machine.'
const ESCAPES = 'Work handed to a daemon, such as Docker or tmux, escapes.'

const WAYS: { [S in Subject]: [title: string, ways: Record<Way<S>, string>] } = {
  time: ['Time limits', { onNode: 'By the node, with or without a controller.' }],
  log: ['Log size', { onNode: 'The start and the end are kept.' }],
  memory: [
    'Memory',
    {
      cgroup: 'The kernel counts it and holds strict limits. The guard acts when the node runs short.',
      polled: 'The guard looks every few seconds, for strict limits and for a node that runs short.',
    },
  ],
  processes: [
    'Ending processes',
    {
      cgroup: `Each task has a cgroup, which holds all its processes. ${ESCAPES}`,
      needsLingering: `Tasks are followed by an inherited mark. For cgroups, have root run "loginctl enable-linger" with the name of Labyard’s account. ${ESCAPES}`,
      marked: `Tasks are followed by an inherited mark. ${ESCAPES}`,
    },
  ],
  logout: [
    'Surviving logout',
    {
      survived: 'A process and its shared memory outlived a trial logout.',
      lingers: 'The account lingers, so systemd leaves its tasks alone. No trial has confirmed that.',
      untried: 'By its settings, systemd leaves tasks alone. No trial has confirmed that.',
      harmed: 'Tasks come to harm when the account logs out. The warning says how to stop that.',
    },
  ],
  cpus: [
    'CPUs',
    { pinned: 'Each task is pinned to its cores.', counted: 'A task that uses more is counted at its use.' },
  ],
  cpuPriority: [
    'CPU priority',
    {
      lowered: 'Tasks give way to whoever works here.',
      ownLogin:
        'systemd may give another login as little as half of a contended core. For all of it, have root run "systemctl set-property user-UID.slice CPUWeight=1" with the uid of Labyard’s account.',
      dedicated: DEDICATED,
    },
  ],
  ioPriority: [
    'Disk priority',
    {
      lowered: 'Tasks use the disk when nothing else does.',
      ignored: 'There is no ionice, or no disk whose scheduler heeds it.',
      dedicated: DEDICATED,
    },
  ],
  gpus: [
    'GPUs',
    { hidden: 'CUDA shows a task only its own cards. Memory on a shared card is counted, not limited.' },
  ],
  traffic: ['Disk and network rates', { counted: 'Declared rates are booked, not limited.' }],
}

const LEVELS: Record<Enforcement, string> = {
  enforced: 'Enforced',
  partly: 'Partly enforced',
  accounted: 'Only accounted',
  off: 'Off',
}

export function protectionInWords({
  subject,
  way,
  level,
}: Protection): Record<'subject' | 'level' | 'how', string> {
  const [title, ways]: [string, Record<string, string>] = WAYS[subject]
  return { subject: title, level: LEVELS[level], how: ways[way] ?? '' }
}
