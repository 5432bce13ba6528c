import type { NoticeCode, Notices } from '../../model/notices'
import type { Words } from './catalogue'
import { controllerErrors, inputErrors, queueErrors } from './en/errors'
import { endings, waitingReasons } from './en/jobs'
import { nodeErrors } from './en/nodes'

export const english: Words<Notices> = {
  ...waitingReasons,
  ...endings,
  ...inputErrors,
  ...queueErrors,
  ...nodeErrors,
  ...controllerErrors,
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
