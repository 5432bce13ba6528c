import type { AuditEntries } from '../../../model/notices'
import { formatDuration, formatResources } from '../../../model/units'
import type { Words } from '../catalogue'
import { dataAuditEntries } from './data'
import { enrolmentAuditEntries } from './enrolment'
import { count } from './jobs'
import { firstOf } from './lists'
import { memberAuditEntries } from './members'
import { recoveryAuditEntries } from './recovery'
import { stationAuditEntries } from './station'

const MOST_NAMED = 6

function listed(verb: string, paths: string[]): string[] {
  return paths.length > 0 ? [`${verb} ${firstOf(paths, MOST_NAMED)}`] : []
}

const keptFor = (days: number | null): string => (days === null ? 'for ever' : `for ${count(days, 'day')}`)

export const auditEntries: Words<AuditEntries> = {
  ...dataAuditEntries,
  ...recoveryAuditEntries,
  ...stationAuditEntries,
  ...enrolmentAuditEntries,
  ...memberAuditEntries,
  queuesApplied({ revision, added, changed, removed, labChanged }) {
    const parts = [...listed('added', added), ...listed('changed', changed), ...listed('deleted', removed)]
    return `Applied version ${revision} of the queues: ${[...parts, ...(labChanged ? ['changed settings for the whole lab'] : [])].join('; ') || 'no change'}.`
  },
  memberSaved: ({ name, groups, admin }) =>
    `Made ${name} ${admin ? 'an admin' : 'a member'}, in ${groups.join(', ') || 'no group'}.`,
  webhookSet: () => 'Set the URL of the webhook.',
  webhookRemoved: () => 'Turned the webhook off.',
  memberRenamed: ({ from, to }) => `Renamed the member ${from} to ${to}.`,
  memberRemoved: ({ name }) => `Removed the member ${name}.`,
  groupAdded: ({ name }) => `Added the group ${name}.`,
  groupRemoved: ({ name }) => `Removed the group ${name}.`,
  nodeAdded: ({ name }) => `Added the node ${name}.`,
  nodeChanged: ({ name, offer, label, rack }) =>
    `Set ${name} to offer ${formatResources(offer)}${label && `, with the label ${label}`}${rack && `, in the rack ${rack}`}.`,
  nodeTakenBack: ({ name, seconds }) => `Took ${name} back for ${formatDuration(seconds)}.`,
  nodeDrained: ({ name }) => `Began to drain ${name}.`,
  gpusForgotten: ({ name }) => `Forgot the GPUs of ${name}.`,
  nodeResumed: ({ name }) => `Let ${name} take work again.`,
  jobResized: ({ id, size }) => `Resized job ${id} to ${formatResources(size)}.`,
  nodeReconnected: ({ name }) => `Logged in afresh to ${name}.`,
  nodeDeclaredLost: ({ name }) => `Declared ${name} lost.`,
  nodeRemoved: ({ name, outputsDeleted }) =>
    `Removed the node ${name}${outputsDeleted ? ' and deleted its outputs' : ''}.`,
  submittedFor: ({ id, member }) => `Submitted job ${id} for ${member}.`,
  cancelledFor: ({ id, member }) => `Cancelled job ${id} of ${member}.`,
  jobEditedFor: ({ id, member }) => `Edited job ${id} of ${member}.`,
  holdChangedFor: ({ id, member, held }) => `${held ? 'Held' : 'Released'} job ${id} of ${member}.`,
  filesDeletedFor: ({ id, member }) => `Deleted the files of job ${id} of ${member}.`,
  retentionChanged: ({ folderDays, logDays }) =>
    `Set working folders to be kept ${keptFor(folderDays)}, and logs ${keptFor(logDays)}.`,
  jobMoved: ({ id, from, to }) => `Moved job ${id} from ${from} to ${to}.`,
  jobReprioritised: ({ id, from, to }) => `Changed the priority of job ${id} from ${from} to ${to}.`,
}
