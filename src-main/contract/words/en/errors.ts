import type { ControllerErrors, InputErrors, QueueErrors } from '../../../model/notices'
import { formatResources } from '../../../model/units'
import type { Words } from '../catalogue'
import { amountOf } from './jobs'

export const inputErrors: Words<InputErrors> = {
  badRequest: ({ field, detail }) => `The request is not valid${field && ` at ${field}`}. ${detail}`,
  badCpus: ({ text }) => `"${text}" is not a number of CPUs. Write it like 4 or 0.5.`,
  badMemory: ({ text }) => `"${text}" is not an amount of memory. Give a unit, like 512M or 4G.`,
  badDuration: ({ text }) => `"${text}" is not a length of time. Write it like 90m, 2h or 1:30:00.`,
  badName: ({ text }) => `"${text}" cannot be a name. Use 1 to 64 letters, digits, - and _.`,
  badVariable: ({ text }) =>
    `"${text}" does not set a variable. Write NAME=value, with letters, digits and _ in the name.`,
  badTarget: ({ text }) => `"${text}" is not an address. Write user@host, user@host:port or an SSH alias.`,
  badPort: ({ text }) => `"${text}" is not a port. Use a number from 1 to 65535.`,
  badPercent: ({ text }) => `"${text}" is not a percentage from 0 to 100.`,
  outOfRange: ({ least, most }) => `Use a value from ${least} to ${most}.`,
  emptyCommand: () => 'Give a command to run.',
  zeroByte: () => 'This holds a zero byte, which Linux cannot pass to a program.',
  jobTooLarge: ({ kib }) => `The command and environment together exceed ${kib} KiB. Put the rest in a file.`,
  nameTaken: ({ name }) => `The name ${name} is already in use.`,
  unknownJob: ({ id }) => `There is no job ${id}.`,
  unknownTask: ({ id, index }) => `Job ${id} has no task ${index}.`,
  unknownNode: ({ name }) => `There is no node named ${name}.`,
  unknownMember: ({ name }) => `There is no member named ${name}. Add them first.`,
  fitsNoNode: ({ request, largest }) =>
    `No node that it may use can hold ${formatResources(request)}. The largest that fits is ${formatResources(largest)}.`,
}

export const queueErrors: Words<QueueErrors> = {
  unknownQueue: ({ queue }) => `There is no queue named ${queue}.`,
  ambiguousQueue: ({ queue, matches }) =>
    `Several queues are named ${queue}. Choose from ${matches.join(', ')}.`,
  notALeaf: ({ queue }) => `${queue} is divided into other queues. Choose one of those.`,
  overQueueMaximum: ({ queue, resource, maximum }) =>
    `${queue} may use at most ${amountOf(resource, maximum)}. Ask for less, or choose another queue.`,
  guaranteesDoNotAddUp: ({ queue, total }) =>
    `The guarantees inside ${queue} add up to ${Number(total.toFixed(2))}%. They must add up to 100%.`,
  guaranteeOverMaximum: ({ queue }) => `${queue} is guaranteed more than its maximum.`,
  queueInUse: ({ queue }) => `${queue} has unfinished jobs, so it cannot be deleted, renamed or divided yet.`,
  tooManyQueues: ({ most, deepest }) => `A lab may have ${most} queues, nested ${deepest} deep.`,
}

export const controllerErrors: Words<ControllerErrors> = {
  controllerRunning: ({ folder }) =>
    `Another Labyard controller is already using ${folder}. Quit it first, or set LABYARD_HOME to another folder.`,
  noController: ({ folder }) =>
    `No controller is running for ${folder}. Open Labyard, or run "labyard serve".`,
  controllerGone: () => 'The controller stopped before it answered. Running tasks carry on.',
  newerDatabase: ({ file }) => `${file} was written by a newer Labyard. Update Labyard to open it.`,
  storageFailed: ({ detail }) =>
    `Labyard cannot use its database (${detail}). Running tasks carry on. Check the disk, then start Labyard again.`,
  internal: ({ detail }) => `Labyard hit a fault of its own: ${detail}`,
}
