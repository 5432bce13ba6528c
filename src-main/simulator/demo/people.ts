import { hash } from 'node:crypto'
import { clientOver, type Client } from '../../contract/api'
import type { Controller } from '../../controller/controller'
import {
  everyone,
  FAIR_SHARE_TIMEOUT_SECONDS,
  newQueue,
  percent,
  planAround,
} from '../../model/queues/config'
import type { QueueConfig, QueuePlan } from '../../model/queues/config'
import { fingerprintOf } from '../../nodes/ssh/host-keys'

const GROUP_OF = {
  ...{ fox: 'vision', hare: 'vision', owl: 'language', lynx: 'language' },
  ...{ otter: 'biology', mole: 'biology', wren: 'biology', newt: 'students' },
}
export type MemberName = keyof typeof GROUP_OF

function queuePlan(): QueuePlan {
  const queue = (name: string, share: number, ...children: QueueConfig[]) =>
    newQueue(name, percent(share), { children })
  const children = [
    queue('learning', 55, queue('vision', 55), queue('language', 45)),
    queue('biology', 30, queue('genomes', 60), queue('folding', 40)),
    queue('general', 15),
  ]
  const settings = { children, submitAcl: everyone(), fairShareTimeoutSeconds: FAIR_SHARE_TIMEOUT_SECONDS }
  return planAround(newQueue('root', percent(100), settings), 'root.general')
}

/** Nobody has its private half. */
const madeUpKey = (name: string): string =>
  Buffer.concat([Buffer.from('\0\0\0\x0bssh-ed25519\0\0\0\x20'), hash('sha256', name, 'buffer')]).toString(
    'base64',
  )

/** Sets the lab up as its admin would, and gives each member's own way in. */
export async function foundLab(controller: Controller): Promise<Map<string, Client>> {
  const admin = clientOver(controller.openSession({ kind: 'owner' }))
  await admin.call('settings.update', { adminName: 'visitor', keepAwake: 'never' })
  for (const name of new Set(Object.values(GROUP_OF))) await admin.call('groups.add', { name })
  const clients = new Map<string, Client>()
  for (const [name, group] of Object.entries(GROUP_OF)) {
    const key = madeUpKey(name)
    await admin.call('members.add', { name, groups: [group], keys: `ssh-ed25519 ${key} simulated` })
    clients.set(name, clientOver(controller.openSession({ kind: 'key', fingerprint: fingerprintOf(key) })))
  }
  await admin.call('queues.apply', { plan: queuePlan() })
  return clients
}
