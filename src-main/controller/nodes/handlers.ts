import type { nodeInputs } from '../../contract/nodes'
import { nodePath, offerOf } from '../../model/node'
import { notice, Refusal } from '../../model/notices'
import type { Handlers } from '../call'
import { authorIdOf } from '../jobs/authors'
import { ownerIn } from '../people'
import { stopStrays } from '../recovery/requests'
import { nodeDetail, nodeView } from '../views/nodes'
import { drain, resume, takeBack } from './availability'
import { checkLogout } from './logout'
import { warningsOf } from './warnings'

export const nodeHandlers: Pick<Handlers, keyof typeof nodeInputs> = {
  'nodes.list': (_, { lab }) => lab.fleet.sorted().map((node) => nodeView(lab, node)),
  'nodes.show': ({ name }, call) => nodeDetail(call, call.lab.fleet.named(name)),
  async 'nodes.add'(input, { lab, conversations, audit }) {
    const added = await conversations.hold(input, (conversation) =>
      lab.onboarding.add({ ...input, owner: ownerIn(lab, input) }, conversation),
    )
    audit(notice('nodeAdded', added))
    lab.context.data.backUpSoon()
    return { ...added, warnings: warningsOf(lab.fleet.named(added.name)) }
  },
  'nodes.answer': ({ ticket, answer: text, ...choices }, { conversations }) =>
    conversations.answer(ticket, text === null ? null : { text, ...choices }),
  'nodes.abandon': ({ ticket }, { conversations }) => conversations.abandon(ticket),
  async 'nodes.reconnect'(input, { lab, conversations, audit }) {
    await conversations.hold(input, ({ ask }) => lab.nodeAdmin.reconnect(input, ask))
    audit(notice('nodeReconnected', { name: input.name }))
  },
  'nodes.ways': (_, { lab }) => ({
    keys: lab.context.connector.publicKeys(),
    nodes: lab.fleet.all().map(({ record: { name, ssh } }) => ({ name, ssh })),
  }),
  'nodes.retry': ({ hasSlept }, { lab }) => lab.fleet.retryNow(hasSlept),
  'nodes.stopStrays': ({ name }, call) => stopStrays(call, name),
  async 'nodes.update'(input, { lab, audit }) {
    await lab.nodeAdmin.update({ ...input, owner: ownerIn(lab, input) })
    const { name, label = '', rack = '' } = input
    audit(notice('nodeChanged', { name, offer: offerOf(lab.fleet.named(name).record), label, rack }))
  },
  'nodes.takeBack': (input, call) => takeBack(call, input),
  'nodes.drain': (input, call) => drain(call, input),
  'nodes.resume': (input, call) => resume(call, input),
  async 'nodes.forgetGpus'({ name }, { lab, audit }) {
    await lab.nodeAdmin.forgetGpus(name)
    audit(notice('gpusForgotten', { name }))
  },
  'nodes.declareLost'({ name }, { lab, audit }) {
    lab.nodeAdmin.declareLost(name)
    audit(notice('nodeDeclaredLost', { name }))
  },
  async 'nodes.remove'(input, { lab, audit }) {
    const removal = await lab.nodeAdmin.remove(input)
    lab.onboarding.dropUnusedPasswords()
    audit(
      notice('nodeRemoved', {
        name: input.name,
        outputsDeleted: input.outputs === 'delete' && removal.reached,
      }),
    )
    return removal
  },
  async 'nodes.folders'({ name, path }, { lab, caller }) {
    const [node, author] = [lab.fleet.named(name), authorIdOf(lab, caller)]
    // Whether its account may be shared is known only once it is connected.
    if (node.accounts.for(author)) await node.connected()
    const account = node.accounts.for(author)
    if (!account) throw new Refusal('notEnrolledThere', { node: name })
    return (await account.connected()).listFolders(nodePath(path, account.home))
  },
  'nodes.checkLogout': ({ name }, call) => checkLogout(call, name),
  'nodes.sshHosts': ({ sshConfig }, { lab }) => lab.onboarding.configuredHosts(sshConfig),
}
