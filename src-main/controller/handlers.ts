import type { Result } from '../contract/api'
import type { Method, ValidInput } from '../contract/inputs'
import { nodePath } from '../model/node'
import type { Conversations } from './conversations'
import { readLog } from './jobs/logs'
import { requestFrom, submit } from './jobs/submission'
import type { Lab } from './lab'
import { jobDetail, jobList } from './views/jobs'
import { labStatus, memberList, queueList } from './views/lab'
import { nodeDetail, nodeView } from './views/nodes'

export interface Call {
  lab: Lab
  /** The member who is calling, as the transport identified them. */
  caller: string
  conversations: Conversations
}

type Answer<M extends Method> = Result<M> extends undefined ? void : Result<M>
type Handlers = { [M in Method]: (input: ValidInput<M>, call: Call) => Answer<M> | Promise<Answer<M>> }

export const handlers: Handlers = {
  'lab.status': (_, { lab }) => labStatus(lab),
  'settings.get': (_, { lab }) => lab.members.settings,
  'settings.update': (input, { lab }) => lab.members.updateSettings(input),

  'members.list': (_, { lab }) => memberList(lab),
  'members.add': ({ name }, { lab }) => lab.members.add(name),

  'queues.list': (_, { lab }) => queueList(lab),
  'queues.plan': (_, { lab }) => lab.queues.plan,
  'queues.apply': (plan, { lab }) => lab.queues.apply(plan),

  'nodes.list': (_, { lab }) => lab.fleet.sorted().map((node) => nodeView(lab, node)),
  'nodes.show': ({ name }, { lab }) => nodeDetail(lab, lab.fleet.named(name)),
  'nodes.add': (input, { lab, conversations }) => lab.onboarding.add(input, conversations.begin(input)),
  'nodes.answer': ({ ticket, answer }, { conversations }) => conversations.answer(ticket, answer),
  'nodes.reconnect': (input, { lab, conversations }) =>
    lab.nodeAdmin.reconnect(input, conversations.begin(input).ask),
  'nodes.retry': (_, { lab }) => lab.fleet.retryNow(),
  'nodes.update': (input, { lab }) => lab.nodeAdmin.update(input),
  'nodes.declareLost': ({ name }, { lab }) => lab.nodeAdmin.declareLost(name),
  'nodes.remove': (input, { lab }) => lab.nodeAdmin.remove(input),
  async 'nodes.folders'({ name, path }, { lab }) {
    const node = lab.fleet.named(name)
    return (await node.connected()).listFolders(nodePath(path, node.record.home))
  },

  'jobs.submit': (input, { lab, caller }) => submit(lab, requestFrom(lab, input, caller)),
  'jobs.runAgain': ({ id }, { lab }) => submit(lab, lab.jobs.record(id)),
  'jobs.list': (input, { lab }) => jobList(lab, input),
  'jobs.show': ({ id }, { lab }) => jobDetail(lab, id),
  'jobs.wait': ({ ids }, { lab }) => lab.jobs.wait(ids),
  'jobs.cancel'({ ids }, { lab }) {
    // An unknown id refuses the whole request, before anything is cancelled.
    for (const id of ids) lab.jobs.record(id)
    for (const id of ids) {
      const job = lab.jobs.live.get(id)
      if (job) lab.attempts.cancel(job)
    }
  },
  'jobs.log': (input, { lab }) => readLog(lab, input),
}
