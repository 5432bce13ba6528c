import type { MemberAuditEntries, MemberNotices } from '../../../model/member-notices'
import { formatBytes } from '../../../model/units'
import type { Words } from '../catalogue'

const MAKE_A_KEY = 'Make one with "ssh-keygen -t ed25519".'
const USE_YOUR_OWN = 'Use the Labyard app or the labyard command on your own computer.'

export const memberNotices: Words<MemberNotices> = {
  unknownKey: () =>
    'No lab there knows your key. Check the address (USER@HOST), and ask your admin whether the controller has moved and your key is still added.',
  tooManyValues: ({ most }) =>
    `One request may hold ${most.toLocaleString('en')} values, apart from a sweep’s table.`,
  ownerOnly: () => 'Only the lab’s first admin can do that.',
  notAPublicKey: ({ text }) =>
    `${text ? `“${text}” is not a whole SSH public key` : 'No key was given'}. Give what a file like ~/.ssh/id_ed25519.pub holds.`,
  privateKeyGiven: () =>
    'That is a private key, which its owner must never share. Give the file beside it whose name ends in .pub.',
  certificateGiven: () =>
    'That is a certificate, or a key that signs them. Give the member’s own public key, from a file like id_ed25519.pub.',
  weakKey: ({ kind }) => `A ${kind} key is too weak to be safe. ${MAKE_A_KEY}`,
  keyTaken: ({ fingerprint, name }) => `The key ${fingerprint} is ${name}’s, and a key names one member.`,
  keyOpensAccount: ({ fingerprint }) =>
    `The key ${fingerprint} already opens the controller’s account, by a line in its authorized_keys that is not a member’s. Remove that line, or use another key.`,
  keyIsLabyards: ({ fingerprint }) => `The key ${fingerprint} is Labyard’s own, and cannot be a member’s.`,
  noSuchKey: ({ fingerprint, name }) => `${name} has no key ${fingerprint}.`,
  tooManyKeys: ({ most }) => `A member can have at most ${most} keys. Remove one first.`,
  keysNotWritten: ({ detail }) =>
    `The change is saved, but the authorized_keys of the controller’s account could not be written (${detail}). A removed key is refused all the same, and a new one works once it is written. Labyard tries again each minute.`,
  tooManyConnections: ({ most }) =>
    `You have ${most} connections to the controller open, which is the limit for a member. Close one, and try again.`,
  requestTooLarge: ({ bytes }) =>
    `The request is over the limit of ${formatBytes(bytes)}. Put large data in an attached folder, or split the job.`,
  tooManyCalls: ({ most }) =>
    `This connection has ${most} calls under way, which is the limit for a member. Wait for their answers.`,
  tooMuchHeld: ({ bytes }) =>
    `The connection was closed, because your requests under way and unread replies were over the limit of ${formatBytes(bytes)}.`,
  submittingTooFast: ({ atOnce, perMinute }) =>
    `You have reached a member’s limit of ${atOnce.toLocaleString('en')} submissions at once and ${perMinute} a minute after that. Wait a little, or submit many tasks as one job with --array.`,
  uploadSpaceFull: ({ bytes }) =>
    `With your unfinished jobs’ attached folders, this one is over a member’s limit of ${formatBytes(bytes)}. Leave large files out, or wait for those jobs to end.`,
  runsAsSubmitter: ({ member }) =>
    `Submitting for ${member} changes only whose access, limits and accounting apply. The job runs under your account.`,
  notYourAccount: ({ id }) =>
    `Job ${id} runs under another member’s account, so you can download its outputs but not look through its folder.`,
  noFilesAtGate: ({ path }) =>
    `Over plain ssh, Labyard cannot reach your files, such as “${path}”. ${USE_YOUR_OWN} A script, job file or table can also come on standard input, as with "--script -".`,
  noTransfersAtGate: () => `This account takes no scp, sftp or rsync. ${USE_YOUR_OWN}`,
  notAtGate: ({ command }) => `"${command}" does not work over plain ssh. ${USE_YOUR_OWN}`,
  openQuote: () =>
    'A quote is not closed. Your own shell takes off one layer of quotes, so put the whole command in another.',
}

export const memberAuditEntries: Words<MemberAuditEntries> = {
  keyAdded: ({ name, fingerprint }) => `Added the key ${fingerprint} for ${name}.`,
  keyRemoved: ({ name, fingerprint }) => `Removed the key ${fingerprint} of ${name}.`,
}
