import type { LoginHints, NodeConditions, NodeErrors } from '../../../model/node-notices'
import type { OnboardingStep, Question } from '../../../model/onboarding'
import { formatBytes, formatMemory } from '../../../model/units'
import { clockTime } from '../../../model/working-hours'
import type { Words } from '../catalogue'
import { amountOf, count } from './jobs'

const ifMoved = ({ isAdded }: LoginHints): string =>
  isAdded ? ' If it has moved, Reconnect reads your SSH configuration again.' : ''

const clues = ({ missingKey, hasMaster }: LoginHints): string =>
  (missingKey ? ` The key file ${missingKey} does not exist.` : '') +
  (hasMaster
    ? ' ssh gets in through a connection that is already open (ControlMaster), but Labyard needs a login of its own. Try one with "ssh -S none".'
    : '')

export const nodeErrors: Words<NodeErrors> = {
  connecting: () => 'Connecting…',
  hostNotFound: ({ host, ...hints }) =>
    `The name ${host} was not found. Check its spelling, and your network or VPN.${ifMoved(hints)}`,
  connectionRefused: ({ host, ...hints }) =>
    `${host} refused the connection. Check the port, and that sshd runs there.${ifMoved(hints)}`,
  hostUnreachable: ({ host, ...hints }) =>
    `${host} does not answer. Check that it is on, and your network or VPN.${ifMoved(hints)}`,
  connectionLost: ({ detail }) => `The connection was lost (${detail}). Check the machine and your network.`,
  notSsh: ({ host, detail }) => `${host} did not complete an SSH handshake (${detail}). Check the port.`,
  localNetworkBlocked: ({ host }) =>
    `macOS may be keeping Labyard from ${host}. Allow Labyard under System Settings > Privacy & Security > Local Network. If it is allowed, check that the machine is on.`,
  jumpForbids: ({ host, jump }) =>
    `The jump host ${jump} does not forward connections to ${host}. Check AllowTcpForwarding and PermitOpen in its sshd_config.`,
  jumpLoop: ({ host }) =>
    `The jump hosts of ${host} form a loop. In your SSH configuration, give the first one "ProxyJump none".`,
  proxyFailed: ({ host, detail }) =>
    `The ProxyCommand for ${host} ended (${detail}). Check that it works in a terminal, and your network or VPN.`,
  proxyRefused: ({ host, detail }) =>
    `The ProxyCommand for ${host} could not log in (${detail}). It must work without a prompt: run ssh-add, or use ProxyJump. Then reconnect.`,
  unsafeName: ({ text }) =>
    `"${text}" cannot be put into a ProxyCommand, where it could be taken for an option or for shell syntax. Use ProxyJump.`,
  sshMissing: ({ host }) =>
    `${host} needs what only OpenSSH's client has, such as a certificate, a security key or a PKCS#8 key, and ssh was not found. Install it, or use a key in OpenSSH's format.`,
  sshFailed: ({ host, detail }) =>
    `ssh could not reach ${host} (${detail}). Check that it works in a terminal.`,
  badRange: ({ text }) => `${text} is not a range. Write it like gpu[01-12] or gpu[1-3,7].`,
  tooManyTargets: ({ most }) => `That is more than ${most} machines. Check the ranges, or add them in parts.`,
  noTargets: () => 'Name at least one machine.',
  unclearLine: ({ line, text, why, word }) =>
    `Line ${line}, "${text}": ${
      {
        number: `${word} is a number, not a machine. Write a port as host:port, or put headings such as Host, User and Port above a table.`,
        columns:
          'this may be one machine or several. Put each on a line of its own, or put headings such as Host, User and Port above a table.',
        heading: 'this may be a heading or a machine. Delete it, or move it further down.',
        word: `"${word}" is not an address. Write user@host, user@host:port or an SSH alias.`,
      }[why]
    }`,
  notAnAlias: ({ text }) =>
    `"${text}" is neither an address nor a Host of your SSH configuration. Write user@host, user@host:port or an SSH alias.`,
  sshOption: ({ option }) =>
    `Of ssh's options, Labyard takes -p, -l, -i and -J. Put what ${option} does under a Host in your SSH configuration, and add that alias.`,
  relativeKeyFile: ({ file }) => `Give the whole path of the key file ${file}, starting with / or ~.`,
  hostKeyUnknown: ({ host, fingerprint }) =>
    `${host} is not a known host. If ${fingerprint} is its fingerprint, repeat this with --fingerprint.`,
  hostKeyChanged: ({ host, fingerprint }) =>
    `The host key of ${host} has changed to ${fingerprint}, so nothing was sent to it. If the machine was reinstalled, reconnect and confirm the new key.`,
  knownHostsDiffers: ({ host, fingerprint, file, knownAs }) =>
    `The host key of ${host} has changed or is revoked: ${file} does not allow ${fingerprint}, so nothing was sent.${knownAs ? ` If the machine was reinstalled, remove its old line with: ssh-keygen -R '${knownAs}' -f '${file}'` : ''}`,
  fingerprintDiffers: ({ host, fingerprint }) =>
    `The host key of ${host} has the fingerprint ${fingerprint}, not the one you gave, so nothing was sent. Check the address.`,
  loginRefused: ({ host, user, isAdded, ...hints }) =>
    isAdded
      ? `Reconnect to log in again: ${host} no longer accepts the key for ${user}. Labyard does not try by itself, so that the account is not banned.`
      : `${host} accepted none of your keys for ${user}. Check the user name, or give the key file that ssh uses.${clues(hints)}`,
  passwordNeeded: ({ host, user, ...hints }) =>
    `${host} accepted none of your keys for ${user}. To type a password, use the window or a terminal.${clues(hints)}`,
  wrongPassword: ({ host, user }) => `${host} refused the password for ${user}. Check both, then try again.`,
  loginStalled: ({ host }) =>
    `The login to ${host} stalled. It may have waited for a touch of a security key or for an approval. Try again, and be ready for that.`,
  codeNeeded: ({ host, ...hints }) =>
    `${host} asks for a one-time code, so Labyard cannot log in by itself. Add or reconnect the node in the window or a terminal.${clues(hints)}`,
  wrongCode: ({ host, user }) =>
    `${host} refused the answers for ${user}. Wait for a new code, then try again.`,
  passwordForgotten: ({ host, user }) =>
    `${host} needs the password for ${user}, which Labyard no longer has. Reconnect, and type it.`,
  codeAtEachLogin: ({ host }) =>
    `${host} asks for a one-time code, so Labyard cannot reconnect unattended. When the connection drops, running tasks carry on and the node waits for Reconnect.`,
  secretInMemory: ({ host, secret }) =>
    `Each login to ${host} needs a ${secret}, which Labyard holds only until it quits. After that, the node waits for Reconnect.`,
  agentLacksKey: () =>
    'Your SSH agent does not hold the key that Labyard logs in with. Run ssh-add, and Labyard connects by itself.',
  ownKeyMissing: ({ file }) =>
    `The key that Labyard installed on this node is missing from ${file}. Reconnect logs in afresh and installs a new one.`,
  puttyKey: ({ file }) =>
    `${file} is a PuTTY key that neither Labyard nor ssh can read. Convert it with "puttygen FILE -O private-openssh -o NEW", or with Conversions > Export OpenSSH key in PuTTYgen.`,
  keyNotLoaded: ({ file, detail }) =>
    `ssh cannot load ${file} (${detail}). Only you may be able to read it. Convert a PKCS#8 key to OpenSSH's format with "ssh-keygen -p -f FILE", or make a new key if that fails too.`,
  unreadableFile: ({ file, detail }) => `${file} cannot be read (${detail}).`,
  badKeyFile: ({ file }) =>
    `${file} is not a private key that Labyard can read. Choose the file without .pub, or convert it to OpenSSH's format with "ssh-keygen -p -f FILE".`,
  passphraseNeeded: ({ file }) =>
    `${file} needs its passphrase. Type it in the window or a terminal, or run ssh-add first.`,
  declined: () => 'Stopped at your request. Nothing was changed.',
  noShell: ({ output }) =>
    `The login worked, but sh did not start. The account needs a working shell.${output && ` It said: ${output}`}`,
  notLinux: ({ system }) => `Nodes must run Linux, and this machine runs ${system}.`,
  missingTools: ({ tools }) =>
    `The machine lacks ${tools.join(', ')}. Install coreutils, grep, awk and util-linux there.`,
  cannotMarkTasks: () =>
    'Labyard follows tasks by their file-lock limit, which it cannot set here. It needs 64-bit Linux with dash, bash or BusyBox as sh, and no "locks" line in limits.conf.',
  cannotInstall: ({ folder, detail }) =>
    `Labyard cannot write to ${folder} (${detail}). Free some space, or choose another folder.`,
  testJobFailed: ({ detail }) =>
    `The test job did not run properly (${detail}). Try a folder on a local disk.`,
  agentFailed: ({ detail }) => `The node's agent reported: ${detail}`,
  launchRefused: ({ detail }) => `It could not start a task (${detail}). Labyard tries again shortly.`,
  onboardingCut: ({ folder }) =>
    `The connection broke part-way, so ${folder} and perhaps Labyard's key are still on the machine. Add it again to finish.`,
  channelRefused: () =>
    'The machine allows logins but refuses to run commands. Check MaxSessions in its sshd_config.',
  notAnswering: () => 'Its reading is overdue, so nothing new starts there until it answers.',
  nodeIsLost: ({ name }) => `${name} was declared lost. Reconnect it first.`,
  otherMachine: ({ host }) =>
    `${host} now leads to another machine with the same host key. Check the address. If only its network card was replaced, press Reconnect.`,
  alreadyAdded: ({ name }) => `This machine is already in the lab, as ${name}.`,
  memoryOverMachine: ({ memoryMiB }) =>
    `The machine has only ${formatMemory(memoryMiB)} of memory. Offer no more than that.`,
  reserveTakesAll: ({ resource, amount }) =>
    `The machine has only ${amountOf(resource, amount)}. Reserve less than that.`,
  cannotPin: ({ name }) => `${name} has no taskset, which pinning needs. Install util-linux there.`,
  nodeBusy: ({ name, tasks }) =>
    `${name} has ${count(tasks, 'unfinished task')}. Cancel or wait, then try again.`,
  nodeHasOutputs: ({ name, folder }) =>
    `${name} holds logs and outputs in ${folder}. Choose whether to keep or delete them (--keep-outputs or --delete-outputs).`,
  nodeNotConnected: ({ name }) =>
    `${name} is unreachable. Wait for it to return, or declare it lost if it never will.`,
  nodeChanging: ({ name }) => `Another change to ${name} is under way. Try again when it is done.`,
  nodeIsConnected: ({ name }) => `${name} is answering, so it is not lost. Cancel its jobs instead.`,
  declaredLost: () => 'Declared lost. Reconnect to use it again, or remove it.',
  noSuchFolder: ({ folder }) => `${folder} does not exist there, or may not be entered.`,
  logGap: ({ bytes }) =>
    `[Labyard left out ${formatBytes(bytes)} here, to keep the log within its queue's limit]`,
  logGone: ({ node }) => `The log was on ${node}, and the node or the log has been removed.`,
}

function moment(time: number): string {
  const isToday = new Date(time).toDateString() === new Date().toDateString()
  return new Date(time).toLocaleString(undefined, {
    dateStyle: isToday ? undefined : 'medium',
    timeStyle: 'short',
  })
}

export const nodeConditions: Words<NodeConditions> = {
  draining: ({ tasks }) =>
    tasks > 0
      ? `Nothing new starts there. It is ready for maintenance once ${count(tasks, 'task')} ${tasks === 1 ? 'has' : 'have'} ended.`
      : 'Drained, and ready for maintenance. Resume it when you are done.',
  takenBack: ({ until }) => `Taken back by its owner until ${moment(until)}.`,
  workingHours: ({ to }) => `Its owner's working hours last until ${clockTime(to)}.`,
  diskFull: ({ freeMiB, folder }) =>
    `The disk that holds ${folder} has only ${formatMemory(freeMiB)} free. Tasks start again once there is more.`,
  tasksFailing: ({ members, until, isClosed }) =>
    isClosed
      ? `Task after task has failed there at once, for ${members.join(', ')}. See their logs. It is tried again at ${moment(until)}.`
      : `A command of ${members.join(', ')} fails there at once, although it works on other nodes. See its logs. It stays off the node until ${moment(until)}.`,
  gpuDriverFailed: ({ detail }) => `Its GPUs cannot be used until nvidia-smi works again. It says: ${detail}`,
  gpusNotAnswering: () =>
    'Its GPUs cannot be used, because nvidia-smi does not answer. The driver may be stuck.',
  gpuToolGone: () => 'Its GPUs cannot be used, because nvidia-smi is no longer there.',
  cardMissing: () => 'A GPU that it had is no longer listed by nvidia-smi, and is left out until it is.',
  cardFailed: ({ detail }) =>
    `A GPU has failed, and is left out until it recovers. nvidia-smi says: ${detail}`,
  cardPartitioned: () => 'MIG has partitioned it, and Labyard hands out only whole cards.',
  cardProhibited: () => 'Its compute mode is Prohibited.',
  cardUnknown: () => 'nvidia-smi does not say what is on it, so it is not taken to be free.',
}

export function questionInWords(question: Question): string {
  switch (question.kind) {
    case 'newHostKey':
      return `${question.host} is new to Labyard. Is this its fingerprint?`
    case 'changedHostKey':
      return `The host key of ${question.host} has changed. Trust the new one only if you know that the machine was reinstalled.`
    case 'password':
      return `${question.again ? 'That was refused. ' : ''}Password for ${question.user} on ${question.host}`
    case 'passphrase':
      return `${question.again ? 'That was wrong. ' : ''}Passphrase for ${question.file}`
    case 'prompt':
      return `${question.again ? 'That was refused. ' : ''}${question.host} asks ${question.user}:`
  }
}

export const conversationWords = {
  newHostKeys: (hosts: number) => `${hosts} machines are new to Labyard. Are these their fingerprints?`,
  shared: '(if it works, it is tried on the other machines)',
  remember: 'Keep it in the system keychain, if it is needed again?',
}

export const stepWords: Record<OnboardingStep, string> = {
  connect: 'Connect',
  check: 'Check',
  deploy: 'Deploy',
  reading: 'First reading',
  testJob: 'Test job',
  logout: 'Try a logout',
}
