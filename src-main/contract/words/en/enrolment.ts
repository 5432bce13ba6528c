import type { EnrolmentAuditEntries, EnrolmentNotices, EnrolmentWaits } from '../../../model/enrolment'
import type { Notice } from '../../../model/notices'
import type { Words } from '../catalogue'

/** Shown before every enrolment. */
export const enrolmentStatement = (owner: string): string =>
  `Enrolling lets the controller, and ${owner}’s computer, log in to your account on these nodes. So ${owner}, and the lab’s other admins, gain access to that account and all its files. It lasts until you withdraw it or are removed from the lab.`

export const enrolmentNotices = (
  _say: (notice: Notice) => string,
): Words<EnrolmentWaits & EnrolmentNotices> => ({
  notEnrolled: ({ member }) =>
    `It runs under ${member}’s own account, and ${member} is not enrolled on any node that could take it.`,
  needsNoEnrolment: () =>
    'Your jobs run under the accounts that the nodes were added with, so you need not enrol.',
  takesNoEnrolments: ({ node }) => `${node} is not reached over SSH, so nobody can enrol on it.`,
})

export const enrolmentAuditEntries: Words<EnrolmentAuditEntries> = {
  accountShared: ({ name, shared }) =>
    `${shared ? 'Let' : 'Stopped letting'} members’ jobs run under the shared account on ${name}.`,
}
