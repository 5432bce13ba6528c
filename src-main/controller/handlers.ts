import type { Result } from '../contract/api'
import type { Method, ValidInput } from '../contract/inputs'
import { exportHadoop } from '../formats/hadoop'
import { usageCsv } from '../formats/usage-csv'
import { nodePath, offerOf } from '../model/node'
import { notice } from '../model/notices'
import type { Call } from './call'
import { readLog } from './jobs/logs'
import { cancel, move, prioritise, requestFrom, submit } from './jobs/requests'
import { resize } from './jobs/resize'
import { drain, resume, takeBack } from './nodes/availability'
import { ownerIn, removeGroup, removeMember, updateMember, updateSettings } from './people'
import { applyPlan, planView, readHadoop } from './queues'
import { usageReport } from './use/report'
import { historyOf, pastRuns } from './use/views'
import { jobDetail, jobList } from './views/jobs'
import { labStatus } from './views/lab'
import { nodeDetail, nodeView } from './views/nodes'
import { memberList, queueList } from './views/queues'

type Answer<M extends Method> = Result<M> extends undefined ? void : Result<M>
type Handlers = { [M in Method]: (input: ValidInput<M>, call: Call) => Answer<M> | Promise<Answer<M>> }

export const handlers: Handlers = {
  'lab.status': (_, { lab }) => labStatus(lab),
  'settings.get': (_, { lab }) => lab.members.settings,
  'settings.update': (input, call) => updateSettings(call, input),
  'audit.list': ({ before = Number.MAX_SAFE_INTEGER, limit }, { lab }) =>
    lab.context.store.history.entries(before, limit),

  'members.list': (_, { lab }) => memberList(lab),
  'members.add': (input, { lab, audit }) => audit(notice('memberSaved', lab.members.add(input))),
  'members.update': (input, call) => updateMember(call, input),
  'members.remove': ({ name }, call) => removeMember(call, name),
  'groups.list': (_, { lab }) => lab.members.groups,
  'groups.add': ({ name }, { lab, audit }) =>
    audit(notice('groupAdded', { name: lab.members.addGroup(name) })),
  'groups.remove': ({ name }, call) => removeGroup(call, name),

  'queues.list': ({ label }, { lab }) => queueList(lab, label),
  'queues.plan': ({ revision }, { lab }) => planView(lab, revision),
  'queues.history': (_, { lab }) => lab.context.store.history.revisions(),
  'queues.apply': ({ plan, basedOn }, call) => applyPlan(call, plan, basedOn),
  'queues.readHadoop': ({ text }, call) => readHadoop(call, text),
  'queues.writeHadoop'({ format }, { lab }) {
    const { ledger } = lab.context.scheduler
    return exportHadoop(ledger.plan, format, ledger.partition('').total)
  },

  'nodes.list': (_, { lab }) => lab.fleet.sorted().map((node) => nodeView(lab, node)),
  'nodes.show': ({ name }, call) => nodeDetail(call, call.lab.fleet.named(name)),
  async 'nodes.add'(input, { lab, conversations, audit }) {
    const added = await conversations.hold(input, (conversation) =>
      lab.onboarding.add({ ...input, owner: ownerIn(lab, input) }, conversation),
    )
    audit(notice('nodeAdded', added))
    return added
  },
  'nodes.answer': ({ ticket, answer }, { conversations }) => conversations.answer(ticket, answer),
  'nodes.abandon': ({ ticket }, { conversations }) => conversations.abandon(ticket),
  async 'nodes.reconnect'(input, { lab, conversations, audit }) {
    await conversations.hold(input, ({ ask }) => lab.nodeAdmin.reconnect(input, ask))
    audit(notice('nodeReconnected', { name: input.name }))
  },
  'nodes.retry': (_, { lab }) => lab.fleet.retryNow(),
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
    audit(
      notice('nodeRemoved', {
        name: input.name,
        outputsDeleted: input.outputs === 'delete' && removal.reached,
      }),
    )
    return removal
  },
  async 'nodes.folders'({ name, path }, { lab }) {
    const node = lab.fleet.named(name)
    return (await node.connected()).listFolders(nodePath(path, node.record.home))
  },

  'jobs.submit': (input, call) => submit(call, requestFrom(input, call)),
  'jobs.runAgain': ({ id }, call) => submit(call, call.lab.jobs.record(id)),
  'jobs.list': (input, call) => jobList(call, input),
  'jobs.show': ({ id }, call) => jobDetail(call, id),
  'jobs.wait': ({ ids }, { lab }) => lab.jobs.wait(ids),
  'jobs.cancel': ({ ids }, call) => cancel(call, ids),
  'jobs.move': (input, call) => move(call, input),
  'jobs.prioritise': (input, call) => prioritise(call, input),
  'jobs.resize': (input, call) => resize(call, input),
  'jobs.log': (input, { lab }) => readLog(lab, input),

  'use.report': (input, { lab }) => usageReport(lab, input),
  'use.csv': (input, { lab }) => usageCsv(usageReport(lab, input)),
  'use.history': (input, { lab }) => historyOf(lab, input),
  'use.pastRuns': (input, call) => pastRuns(call, input),
}
