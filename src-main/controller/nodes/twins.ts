import { isSameMachine, type Whereabouts } from '../../model/identity'
import { Refusal } from '../../model/notices'
import type { Context } from '../context'
import type { LiveNode } from './live-node'

/** A machine that was two nodes would have its memory and GPUs handed out twice. */
export function refuseTwin({ connector }: Context, nodes: LiveNode[], where: Whereabouts): void {
  const twin = nodes.find(({ record, executor }) =>
    isSameMachine(where, {
      ssh: record.ssh,
      identity: connector.identityOf(record),
      isConnected: !!executor,
    }),
  )
  if (twin) throw new Refusal('alreadyAdded', { name: twin.record.name }, 'target')
}
