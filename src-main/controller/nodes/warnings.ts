import { loginWarnings } from '../../model/login'
import { logoutWarnings } from '../../model/logout'
import { notice, type Notice } from '../../model/notices'
import type { Reading } from '../../model/reading'
import type { LiveNode } from './live-node'

/** Well above what a slow link and the kernel's whole seconds can make of two right clocks. */
const MOST_CLOCK_OFFSET_SECONDS = 30

function clockWarnings({ clockOffsetSeconds: seconds }: Reading): Notice[] {
  const rounded = Math.abs(seconds) < 120 ? seconds : Math.round(seconds / 60) * 60
  return Math.abs(seconds) > MOST_CLOCK_OFFSET_SECONDS ? [notice('clockOff', { seconds: rounded })] : []
}

/** An account that has been withdrawn is its member's own affair. */
export function strayWarning({ accounts: { own, enrolled } }: LiveNode): Notice | undefined {
  const staying = enrolled.filter(({ enrolment }) => !enrolment.isLeaving)
  const account = [own, ...staying].find(({ strays }) => strays.length > 0)
  return account && notice('strayTasks', { tasks: account.strays.length, folder: `${account.root}/attempts` })
}

/** What the admin should know of a node, although it takes work. */
export function warningsOf(node: LiveNode): Notice[] {
  const { record, reading } = node
  const rules = reading ? reading.abilities.logout : record.logout?.rules
  return [
    ...loginWarnings(record),
    ...(rules ? logoutWarnings(rules, record.logout, reading?.at ?? Infinity) : []),
    ...(reading?.abilities.runsPrograms === false
      ? [notice('folderNoexec', { folder: record.settings.folder })]
      : []),
    ...(reading ? clockWarnings(reading) : []),
    ...[strayWarning(node) ?? []].flat(),
  ]
}
