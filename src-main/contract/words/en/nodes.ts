import type { NodeConditions, NodeErrors } from '../../../model/node-notices'
import type { OnboardingStep, Question } from '../../../model/onboarding'
import { formatBytes, formatMemory } from '../../../model/units'
import { clockTime } from '../../../model/working-hours'
import type { Words } from '../catalogue'
import { amountOf, count } from './jobs'

export const nodeErrors: Words<NodeErrors> = {
  connecting: () => 'Connecting…',
  hostNotFound: ({ host }) => `The name ${host} was not found. Check its spelling, and your network or VPN.`,
  connectionRefused: ({ host }) =>
    `${host} refused the connection. Check the port, and that sshd runs there.`,
  hostUnreachable: ({ host }) => `${host} does not answer. Check that it is on, and your network or VPN.`,
  connectionLost: ({ detail }) => `The connection was lost (${detail}). Check the machine and your network.`,
  notSsh: ({ host, detail }) => `${host} did not complete an SSH handshake (${detail}). Check the port.`,
  proxyUnsupported: ({ host }) =>
    `Your SSH configuration reaches ${host} through ProxyJump or ProxyCommand, which Labyard cannot use. Forward a port with "ssh -L" and add that.`,
  hostKeyUnknown: ({ host, fingerprint }) =>
    `${host} is not a known host. If ${fingerprint} is its fingerprint, add it again with --fingerprint.`,
  hostKeyChanged: ({ host, fingerprint }) =>
    `The host key of ${host} has changed to ${fingerprint}, so nothing was sent to it. If the machine was reinstalled, reconnect and confirm the new key.`,
  knownHostsDiffers: ({ host, fingerprint, file }) =>
    `The host key of ${host} has changed or is revoked: ${file} does not allow ${fingerprint}, so nothing was sent. If the machine was reinstalled, remove its old line with "ssh-keygen -R".`,
  fingerprintDiffers: ({ host, fingerprint }) =>
    `The host key of ${host} has the fingerprint ${fingerprint}, not the one you gave, so nothing was sent. Check the address.`,
  loginRefused: ({ host, user }) =>
    `${host} accepted none of your keys for ${user}. Check the user name, or give the key file that ssh uses. A node that is already added waits for you to reconnect it.`,
  passwordNeeded: ({ host, user }) =>
    `${host} accepted none of your keys for ${user}. To type a password, use the window or a terminal.`,
  wrongPassword: ({ host, user }) => `${host} refused the password for ${user}. Check both, then try again.`,
  ownKeyRefused: ({ host }) =>
    `${host} does not accept the key that Labyard installed, and Labyard keeps no passwords. Allow key logins in sshd, and make sure that only you can write to your home folder and ~/.ssh.`,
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
  }
}

export const stepWords: Record<OnboardingStep, string> = {
  connect: 'Connect',
  check: 'Check',
  deploy: 'Deploy',
  reading: 'First reading',
  testJob: 'Test job',
  logout: 'Try a logout',
}
