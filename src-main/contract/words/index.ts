import type { NoticeCode, Notices } from '../../model/notices'
import type { Words } from './catalogue'
import { auditEntries } from './en/audit'
import { controllerErrors, inputErrors, queueErrors } from './en/errors'
import { formatNotices } from './en/formats'
import { endings, taskWarnings, waitingReasons } from './en/jobs'
import { nodeConditions, nodeErrors } from './en/nodes'
import { useErrors } from './en/use'

export const english: Words<Notices> = {
  ...waitingReasons,
  nodesUnavailable: ({ node, why }) =>
    `No node that is large enough takes work.${why ? ` ${node}: ${inWords(why)}` : ''}`,
  nodeUnavailable: ({ node, why }) =>
    `It must run on ${node}, which takes no work.${why ? ` ${inWords(why)}` : ''}`,
  ...endings,
  ...inputErrors,
  ...queueErrors,
  ...nodeErrors,
  ...nodeConditions,
  ...taskWarnings,
  ...controllerErrors,
  ...auditEntries,
  ...formatNotices,
  ...useErrors,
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
