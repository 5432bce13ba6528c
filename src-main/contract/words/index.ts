import type { NoticeCode, Notices } from '../../model/notices'
import type { Words } from './catalogue'
import { alertErrors } from './en/alerts'
import { auditEntries } from './en/audit'
import { dataNotices } from './en/data'
import { demoErrors } from './en/demo'
import { enrolmentNotices } from './en/enrolment'
import { controllerErrors, inputErrors, queueErrors } from './en/errors'
import { fileErrors } from './en/files'
import { formatNotices } from './en/formats'
import { healthNotices } from './en/health'
import { driverErrors, jobErrors, jobFlow } from './en/job-flow'
import { jobFileNotices } from './en/job-files'
import { endings, taskWarnings, waitingReasons } from './en/jobs'
import { memberNotices } from './en/members'
import { nodeConditions, nodeErrors } from './en/nodes'
import { recoveryNotices } from './en/recovery'
import { simulationNotices } from './en/simulation'
import { stationNotices } from './en/station'
import { sweepErrors } from './en/sweeps'
import { useErrors } from './en/use'

export const english: Words<Notices> = {
  ...waitingReasons,
  nodesUnavailable: ({ node, why }) =>
    `No node that is large enough takes work.${why ? ` ${node}: ${inWords(why)}` : ''}`,
  nodeUnavailable: ({ node, why }) =>
    `It must run on ${node}, which takes no work.${why ? ` ${inWords(why)}` : ''}`,
  ...endings,
  ...jobFlow((why) => inWords(why)),
  ...jobErrors,
  ...fileErrors,
  ...driverErrors,
  ...inputErrors,
  ...queueErrors,
  ...nodeErrors,
  ...nodeConditions,
  ...taskWarnings,
  ...controllerErrors,
  ...auditEntries,
  ...formatNotices,
  ...useErrors,
  ...simulationNotices,
  ...sweepErrors,
  ...jobFileNotices(inWords),
  ...alertErrors,
  ...healthNotices,
  ...dataNotices,
  ...demoErrors,
  ...recoveryNotices,
  ...stationNotices(inWords),
  ...enrolmentNotices(inWords),
  ...memberNotices,
}

export function inWords<Code extends NoticeCode>({
  code,
  params,
}: {
  code: Code
  params: Notices[Code]
}): string {
  return english[code](params)
}
