import type { HealthNotices } from '../../../model/health-notices'
import { formatDuration } from '../../../model/units'
import type { Words } from '../catalogue'

const HARMS = {
  killed: 'kills its tasks, and closing this computer’s lid is a logout',
  memoryDeleted: 'deletes its tasks’ shared memory, which crashes PyTorch’s data loaders',
}

const DOUBTS = {
  otherSession: 'the account had another session open. Close that, and check again',
  noReturn: 'Labyard could not log in again by itself',
  noSession: 'Labyard’s connection is not a login that it can end',
  longDelay: 'systemd waits too long after a logout before it acts',
  notRun: 'it could not be carried out. Check again',
}

const GARBAGE = {
  flood: 'sent far more than it was asked for',
  unasked: 'answered a question that nobody had asked',
  nonsense: 'sent an answer that makes no sense',
}

export const healthNotices: Words<HealthNotices> = {
  logoutHarms: ({ harm, account, command }) =>
    `When ${account} logs out there, systemd ${HARMS[harm]}. To fix it, run this on the node: ${command}`,
  logoutUnproven: ({ doubt, account }) =>
    `The trial of whether tasks outlive a logout of ${account} was inconclusive: ${DOUBTS[doubt]}.`,
  logoutTrialWaits: ({ name }) =>
    `A trial logout could end the tasks on ${name}. Drain it, and check again when they have finished.`,
  clockOff: ({ seconds }) =>
    `Its clock is ${formatDuration(Math.abs(seconds))} ${seconds > 0 ? 'ahead of' : 'behind'} this computer’s. Jobs’ times and limits are not affected, but the times of files are, which can mislead make. Set whichever is wrong, on Linux with: sudo timedatectl set-ntp true`,
  folderNoexec: ({ folder }) =>
    `${folder} is on a disk that is mounted noexec, so a job’s own programs, labyard-driver and srun cannot start from there. Give the node another folder.`,
  sentGarbage: ({ kind }) =>
    `Labyard disconnected because the node ${GARBAGE[kind]}. Its tasks carry on. Look for a program that the account’s start-up files, such as .bashrc, leave printing.`,
  senselessReading: () =>
    'The node’s /proc/stat or /proc/meminfo cannot be read, or describes no real machine. Check that /proc is mounted there, and that grep works.',
  loginRunsFish: () =>
    'A start-up file of the account, such as .bashrc, switches to fish even when ssh is given a command, so no command can run. Change that line to: case $- in *i*) exec fish ;; esac',
}
