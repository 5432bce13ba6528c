import type { ControllerErrors, InputErrors, QueueErrors } from '../../../model/notices'
import { formatMemory, formatPercentage, formatResources, roundedDown } from '../../../model/units'
import type { Words } from '../catalogue'
import { amountOf, cardsInWords, count, whoIn } from './jobs'

export const inputErrors: Words<InputErrors> = {
  badRequest: ({ field, detail }) => `The request is not valid${field && ` at ${field}`}. ${detail}`,
  badCpus: ({ text }) => `"${text}" is not a number of CPUs. Write one above zero, like 4 or 0.5.`,
  badMemory: ({ text }) => `"${text}" is not an amount of memory. Give a unit, like 512M or 4G.`,
  badDuration: ({ text }) => `"${text}" is not a length of time. Write it like 90m, 2h or 1:30:00.`,
  badRate: ({ text }) => `"${text}" is not a rate. Give a unit, like 200M for MiB a second, or 1 Gbit/s.`,
  badHours: ({ text }) =>
    `"${text}" does not give working hours. Write them like Mon-Fri 9:00-18:00 or Mon-Fri 9am-6pm, with one range of time for all the days.`,
  badName: ({ text }) => `"${text}" cannot be a name. Use 1 to 64 letters, digits, - and _.`,
  badVariable: ({ text }) =>
    `"${text}" does not set a variable. Write NAME=value, with letters, digits and _ in the name.`,
  badTarget: ({ text }) => `"${text}" is not an address. Write user@host, user@host:port or an SSH alias.`,
  badPort: ({ text }) => `"${text}" is not a port. Use a number from 1 to 65535.`,
  badNumber: ({ text }) => `"${text}" is not a number that fits here.`,
  badShare: ({ text }) =>
    `"${text}" is not a share. Write a percentage like 25%, a weight like 2w, or an amount like 8 or 64G.`,
  outOfRange: ({ least, most }) => `Use a value from ${least} to ${most}.`,
  emptyCommand: () => 'Give a command to run.',
  zeroByte: () => 'This holds a zero byte, which Linux cannot pass to a program.',
  jobTooLarge: ({ kib }) => `The command and environment together exceed ${kib} KiB. Put the rest in a file.`,
  nameTaken: ({ name }) => `The name ${name} is already in use.`,
  unknownJob: ({ id }) => `There is no job ${id}.`,
  unknownTask: ({ id, task }) => `Job ${id} has no task ${task}.`,
  unknownNode: ({ name }) => `There is no node named ${name}.`,
  noNodeHas: ({ kind, name }) => `No node has the ${kind} ${name}.`,
  unknownMember: ({ name }) => `There is no member named ${name}. Add them first.`,
  unknownGroup: ({ name }) => `There is no group named ${name}.`,
  memberBusy: ({ name }) => `${name} has unfinished jobs. Wait for them, or cancel them too (--cancel-jobs).`,
  ownerStays: ({ name }) => `${name} runs this lab's controller, and so stays a member and an admin.`,
  jobHasEnded: ({ id }) => `Job ${id} has already ended.`,
  adminsOnly: () => 'Only an admin of the lab may do this.',
  notYourJob: ({ id }) => `Job ${id} is another member's, and you do not administer its queue.`,
  fitsNoNode: ({ request, largest }) =>
    `No node that it may use can hold ${formatResources(request)}. The largest that fits is ${formatResources({ ...largest, memoryMiB: roundedDown(largest.memoryMiB) })}.`,
  noSuchCards({ request, nodes }) {
    const most = nodes.map(
      (card) => `${card.count} × ${card.model} of ${formatMemory(roundedDown(card.memoryMiB))}`,
    )
    return `No node that it may use has ${cardsInWords(request)}. ${most.length > 0 ? `The most on one node is ${most.join(', or ')}.` : 'None has a GPU that Labyard can use.'}`
  },
  shareOfOneCard: () =>
    'GPU memory asks for a part of one card. Give that or a number of whole GPUs, not both.',
  modelWithoutGpus: () => 'A GPU model needs a number of GPUs, or an amount of GPU memory.',
  notRunning: ({ id, task }) =>
    task === undefined
      ? `Job ${id} has no running task to resize.`
      : `Task ${task} of job ${id} is not running.`,
  closedToGrowth: ({ node }) => `${node} takes no more work now, so the task can only shrink.`,
  whichTask: ({ id }) => `Job ${id} has several running tasks. Say which one.`,
  noRoomToGrow: ({ node, resource, most }) =>
    `${node} has room for the task to hold ${amountOf(resource, resource === 'memoryMiB' ? roundedDown(most) : most)}, and no more.`,
  belowItsUse: ({ memoryMiB }) => `The task is using ${formatMemory(memoryMiB)}. Leave it at least that.`,
  notYourNode: ({ name }) => `Only the owner of ${name} or an admin may do this.`,
}

export const queueErrors: Words<QueueErrors> = {
  unknownQueue: ({ queue }) => `There is no queue named ${queue}.`,
  ambiguousQueue: ({ queue, matches }) =>
    `Several queues are named ${queue}. Choose from ${matches.join(', ')}.`,
  notALeaf: ({ queue }) => `${queue} is divided into other queues. Choose one of those.`,
  overQueueMaximum: ({ queue, resource, maximum }) =>
    `${queue} may use at most ${amountOf(resource, maximum)}. Ask for less, or choose another queue.`,
  amountsOverParent: ({ queue }) => `The queues inside ${queue} are guaranteed more than it is.`,
  labelNotAllowed: ({ queue, label }) => `${queue} may not use nodes labelled ${label}.`,
  refusedByRule: ({ member }) => `The lab's rules give ${member} no queue. Name one, or ask an admin.`,
  guaranteesDoNotAddUp: ({ queue, total, label }) =>
    `The guarantees inside ${queue}${label && ` for the label ${label}`} add up to ${formatPercentage(total)}. They must add up to 100%.`,
  guaranteeOverMaximum: ({ queue }) => `${queue} is guaranteed more than its maximum.`,
  tooManyJobs: (limit) =>
    limit.most === 0
      ? `${whoIn(limit)} may have no jobs: its limit is 0, or follows a guarantee that comes to nothing. Choose another queue, or ask an admin.`
      : `${whoIn(limit)} may have only ${count(limit.most, 'unfinished job')}. Submit again when some have ended.`,
  tooManyTasks: (limit) =>
    `${whoIn(limit)} may have only ${count(limit.most, 'active task')}, and this job alone has more.`,
  queueStopped: ({ queue }) => `${queue} is stopped. It finishes its jobs and accepts no more.`,
  mayNotSubmit: ({ member, queue }) =>
    `${member} may not submit to ${queue}. Choose another queue, or ask an admin for access.`,
  mayNotAdminister: ({ queue }) => `Only an admin of ${queue} may do this.`,
  priorityTooHigh: ({ queue, most }) => `In ${queue}, members may give a priority of at most ${most}.`,
  prioritiesOff: ({ queue }) => `${queue} has priorities switched off.`,
  planChanged: () =>
    'The queues were changed by someone else while you edited them. Nothing was applied. Start again from theirs.',
  unknownRevision: ({ revision }) => `There is no version ${revision} of the queues.`,
  queuesTooSmall: ({ queues, request }) =>
    `On today's nodes, a job of ${formatResources(request)} would be refused in ${queues.slice(0, 10).join(', ')}${queues.length > 10 ? ' and others' : ''}. Their share is too small, or no node has their label.`,
  queueInUse: ({ queue }) =>
    `${queue} has unfinished jobs, so it cannot be deleted, renamed or divided yet. Move them, or stop it and wait.`,
  tooManyQueues: ({ most, deepest }) => `A lab may have ${most} queues, nested ${deepest} deep.`,
}

export const controllerErrors: Words<ControllerErrors> = {
  controllerRunning: ({ folder }) =>
    `Another Labyard controller is already using ${folder}. Quit it first, or set LABYARD_HOME to another folder.`,
  noController: ({ folder }) =>
    `No controller is running for ${folder}. Open Labyard, run "labyard serve", or join a lab with "labyard join".`,
  controllerGone: () => 'The controller stopped before it answered. Running tasks carry on.',
  controllerSilent: ({ seconds }) =>
    `A controller is there, but has not answered for ${seconds} s. It may be suspended.`,
  newerDatabase: ({ file }) =>
    `${file} was written by a newer Labyard. Update Labyard to open it, or restore a backup from before the upgrade ("labyard backup list").`,
  storageFailed: ({ detail }) =>
    `Labyard cannot use its database (${detail}). Running tasks carry on. Check the disk, then start Labyard again.`,
  cannotSave: ({ file, detail }) => `${file} could not be saved (${detail}). Choose another place.`,
  internal: ({ detail }) => `Labyard hit a fault of its own: ${detail}`,
}
