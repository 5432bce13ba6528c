import type { RecoveryAuditEntries, RecoveryNotices, RecoveryWaits } from '../../../model/recovery'
import type { Words } from '../catalogue'
import { count } from './jobs'
import { firstOf } from './lists'

const MOST_NAMED = 5

const some = (names: string[]): string => firstOf(names, MOST_NAMED)

export const recoveryWaits: Words<RecoveryWaits> = {
  recovering: ({ nodes }) =>
    `Jobs are held until every node has said what it ran meanwhile, or an admin releases them. Not heard yet: ${some(nodes)}.`,
  askingNodes: () =>
    'The controller has just started, and is asking the nodes whether it is still in charge.',
  keyWithdrawn: ({ node }) =>
    `No other node lets this controller in, and ${node} refuses its key, so it has probably been replaced. Ask your admin where the lab is now, or have them reconnect ${node}.`,
  memberUnconfirmed: ({ name }) =>
    `The lab has gone back to an earlier record, and an admin has yet to confirm that ${name} is still a member.`,
}

export const recoveryNotices: Words<RecoveryNotices> = {
  superseded: ({ node }) =>
    `Another copy of this lab has taken ${node} over, so this one has stood down and starts nothing. Use the other, or take the lab over from here ("labyard recovery take-over").`,
  notSuperseded: () => 'This controller is in charge already.',
  cancelWaits: ({ id }) =>
    `Job ${id} is out of reach. The cancel is kept, and takes effect when its node returns.`,
  strayTasks: ({ tasks, folder }) =>
    `It runs ${count(tasks, 'task')} that this lab has no record of, counted as outside use. Their logs and outputs are in ${folder}. Wait for them, or stop them ("labyard node stop-strays").`,
}

export const recoveryAuditEntries: Words<RecoveryAuditEntries> = {
  tookOver: () => 'Took the lab over from another controller',
  holdReleased: ({ unheard }) => `Released the held jobs without hearing from ${some(unheard)}`,
  launchesAdopted: ({ attempts, jobs, unknownJobs }) =>
    `Learned from the nodes of ${count(attempts, 'attempt')} in ${count(jobs, 'job')}${unknownJobs > 0 ? `, and of ${count(unknownJobs, 'job')} missing from the record` : ''}`,
  memberConfirmed: ({ name }) => `Confirmed that ${name} is a member`,
  straysStopped: ({ name, tasks }) => `Stopped ${count(tasks, 'task')} on ${name} that no job had`,
}
