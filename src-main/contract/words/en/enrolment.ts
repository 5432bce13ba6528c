import type { EnrolmentAuditEntries, EnrolmentNotices, EnrolmentWaits } from '../../../model/enrolment'
import type { Notice } from '../../../model/notices'
import type { Words } from '../catalogue'
import { count } from './jobs'
import { firstOf } from './lists'

const MOST_NAMED = 5

/** Shown before every enrolment. */
export const enrolmentStatement = (owner: string): string =>
  `Enrolling lets the controller, and ${owner}’s computer, log in to your account on these nodes. So ${owner}, and the lab’s other admins, gain access to that account and all its files. It lasts until you withdraw it or are removed from the lab.`

/** Stands in for the name of a job's author who has left the lab. */
export const formerMember = 'a former member'

export const enrolmentNotices = (
  say: (notice: Notice) => string,
): Words<EnrolmentWaits & EnrolmentNotices> => ({
  notEnrolled: ({ member }) =>
    `It runs under ${member}’s own account, and ${member} is not enrolled on any node that could take it. Enrol in the app, or with "labyard enrol ACCOUNT".`,
  accountFailing: ({ member, node, why }) =>
    `It runs under ${member}’s own account, which takes no work on ${node}. ${say(why)}`,
  needsNoEnrolment: () =>
    'Your jobs run under the accounts that the nodes were added with, so you need not enrol.',
  notEnrolledThere: ({ node }) => `You are not enrolled on ${node}.`,
  wouldRunAsYou: ({ member }) =>
    `This changes the command, environment or files that ${member} gave, so all of it would run under your account. Read it, and then agree to that (--as-me).`,
  takesNoEnrolments: ({ node }) => `${node} is not reached over SSH, so nobody can enrol on it.`,
  badAccountName: ({ text }) =>
    `"${text}" is no user name that Labyard can use. It takes letters, digits and _ . @ -`,
  badEnrolmentFolder: ({ text }) =>
    `"${text}" is no folder that Labyard can use here. It takes letters, digits and ~ / _ . @ + -`,
  cannotPaste: ({ host }) => `The address "${host}" cannot be put into a command. Enrol from the app.`,
  nowhereToEnrol: () => 'There is no node left to enrol on.',
  notAuthorised: ({ account, node }) =>
    `The account ${account} on ${node} does not have your enrolment’s lines in its authorized_keys. Check the user name, and enrol again.`,
  accountNotOwn: ({ account, node }) =>
    `${account} on ${node} is the lab’s or another member’s account, or shares its home. Enrol with one of your own.`,
  enrolledAsAnother: ({ account, node }) =>
    `You are enrolled on ${node} as ${account}. Withdraw that first ("labyard enrol --withdraw").`,
  enrolmentChanging: ({ node }) =>
    `Your enrolment on ${node} is being checked or withdrawn. Try again when that is over.`,
  tooManyChecks: ({ node, seconds }) =>
    `Enrolment on ${node} has failed several times, and more failed logins could get the controller banned there. Try again in ${count(Math.ceil(seconds / 60), 'minute')}.`,
  enrolmentBusy: ({ node, tasks }) =>
    `Your account on ${node} still runs ${count(tasks, 'task')}. Wait for them or cancel them first.`,
  enrolmentUnconfirmed: () => 'Nothing was changed. To agree without a terminal, add --yes.',
  accountRefuses: ({ account }) =>
    `The account ${account} no longer accepts the controller’s key. Enrol again to mend that.`,
  taskGivenBack: () => 'It gave a task back without running it.',
  accountTaken: ({ account }) =>
    `The account ${account} is marked as a later controller’s. Withdraw the enrolment and enrol again.`,
  accountAway: ({ account, node, why }) => `The account ${account} on ${node} does not answer. ${say(why)}`,
  accountWithdrawn: ({ node }) =>
    `It ran under an account on ${node} that is no longer enrolled. Its logs and files are still in that account.`,
  noLongerShared: ({ node }) =>
    `It ran under the shared account on ${node}, which members may no longer use. An admin can find its logs and files there.`,
  cannotShareAccount: ({ name }) =>
    `The account on ${name} holds the controller or shares its home, so members’ jobs could read the lab’s keys and database. They must enrol there.`,
})

export const enrolmentAuditEntries: Words<EnrolmentAuditEntries> = {
  accountShared: ({ name, shared }) =>
    `${shared ? 'Let' : 'Stopped letting'} members’ jobs run under the shared account on ${name}`,
  enrolled: ({ member, account, nodes }) =>
    `Enrolled ${member} as ${account} on ${firstOf(nodes, MOST_NAMED)}`,
  enrolmentWithdrawn: ({ member, nodes }) =>
    `Withdrew ${member}’s enrolment on ${firstOf(nodes, MOST_NAMED)}`,
}
