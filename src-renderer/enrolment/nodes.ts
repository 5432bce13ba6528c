import type { EnrolmentView } from '../../src-main/contract/enrolment'

/** Enrolling again mends an account that has stopped letting the controller in. */
export const nodesToEnrolOn = ({ nodes }: EnrolmentView): string[] =>
  nodes.filter(({ account, problem }) => (account ? problem : !problem)).map(({ name }) => name)
