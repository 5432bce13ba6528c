import type { CardRequest } from '../../../model/gpu'
import type { Endings, TaskWarnings, WaitingReasons } from '../../../model/notices'
import type { ResourceKind } from '../../../model/resources'
import { formatAmount, formatDuration, formatMemory, formatRate, formatResources } from '../../../model/units'
import type { Words } from '../catalogue'

export const amountOf = (resource: ResourceKind, amount: number): string =>
  formatAmount(resource, amount) + (resource === 'memoryMiB' ? ' of memory' : '')

export const count = (amount: number, noun: string): string => `${amount} ${noun}${amount === 1 ? '' : 's'}`

export function whoIn({ queue, member }: { queue: string; member: string | null }): string {
  if (member === null) return queue === 'root' ? 'The lab' : queue
  return queue === 'root' ? member : `In ${queue}, ${member}`
}

export function cardsInWords({ count: cards, memoryMiB, model }: CardRequest): string {
  const noun = model ? `${model} GPU` : 'GPU'
  return memoryMiB === undefined ? count(cards, `whole ${noun}`) : `${formatMemory(memoryMiB)} on one ${noun}`
}

const RESOURCE_NAMES = { cpuMilli: 'CPU', memoryMiB: 'memory', diskRate: 'disk', networkRate: 'network' }

const heldOver = (heldMiB: number | null, askedMiB: number): string =>
  `${heldMiB === null ? 'more than' : `${formatMemory(heldMiB)}, more than`} the ${formatMemory(askedMiB)} that it asked for`

/** A shell gives 128 and its number for a program that a signal ended. */
const bySignal = (name: string, cause: string): string => `the signal ${name} ended it: ${cause}`
const EXIT_HINTS: Record<number, string> = {
  126: 'the program could not be run',
  127: 'the program was not found',
  129: bySignal('HUP', 'a hang-up'),
  130: bySignal('INT', 'an interrupt'),
  131: bySignal('QUIT', 'it was told to quit'),
  132: bySignal('ILL', 'an instruction that this processor lacks'),
  134: bySignal('ABRT', 'it aborted'),
  135: bySignal('BUS', 'a bus error, as when shared memory is full'),
  136: bySignal('FPE', 'an arithmetic error'),
  137: bySignal('KILL', 'it was killed, perhaps for lack of memory'),
  138: bySignal('USR1', 'it has no handler for that'),
  139: bySignal('SEGV', 'a segmentation fault'),
  140: bySignal('USR2', 'it has no handler for that'),
  141: bySignal('PIPE', 'it wrote to a closed pipe'),
  142: bySignal('ALRM', 'its own timer ran out'),
  143: bySignal('TERM', 'it was told to terminate'),
  152: bySignal('XCPU', 'it passed its limit of CPU time'),
  153: bySignal('XFSZ', 'a file grew past its limit'),
}

export const waitingReasons: Words<Omit<WaitingReasons, 'nodesUnavailable' | 'nodeUnavailable'>> = {
  noNodes: () => 'The lab has no nodes yet. Add one and this job starts.',
  noNodeLargeEnough: ({ request }) => `No node offers ${formatResources(request)}.`,
  resourcesBooked: ({ resource, needed, mostFree }) =>
    `It needs ${amountOf(resource, needed)}. Running jobs leave at most ${formatAmount(resource, mostFree)} free on a node that could take it.`,
  outsideUse: ({ resource, needed, node, outside }) =>
    `It needs ${amountOf(resource, needed)}. It would fit on ${node}, but work outside Labyard uses ${formatAmount(resource, outside)} there.`,
  underPressure: ({ resource, node }) =>
    `It would fit on ${node}, but that node is under ${RESOURCE_NAMES[resource]} pressure, which the job would add to.`,
  trafficFull: ({ resource, node, needed, used, capacity }) =>
    `It needs ${formatRate(needed)} of ${RESOURCE_NAMES[resource]} traffic. It would fit on ${node}, but ${formatRate(used)} of its ${formatRate(capacity)} is in use.`,
  cardsBusy({ request, booked, outside, unusable, accounts }) {
    const are = (cards: number) => `${cards} ${cards === 1 ? 'is' : 'are'}`
    const parts = [
      booked > 0 && `${are(booked)} booked by other jobs`,
      outside > 0 &&
        `${are(outside)} in use outside Labyard${accounts.length > 0 ? ` (${accounts.join(', ')})` : ''}`,
      unusable > 0 && `${are(unusable)} out of service`,
    ]
    return `It needs ${cardsInWords(request)}${request.count > 1 ? ' on one node' : ''}. Of the cards that would do, ${parts.filter(Boolean).join(', ')}.`
  },
  failingThere: ({ node }) =>
    `It would fit on ${node}, but this command keeps failing there at once. It waits for another node, and is tried there again shortly.`,
  queueAtMaximum: ({ queue, resource, maximum }) =>
    `It would take ${queue} past its maximum of ${amountOf(resource, maximum)}.`,
  noNodeMatches: ({ label }) =>
    `No node ${label ? `with the label ${label}` : 'without a label'} matches where the job may run. Check its node, rack, label and exclusions.`,
  runningJobsLimit: (limit) => `${whoIn(limit)} may have only ${count(limit.most, 'job')} running at once.`,
  activeTasksLimit: (limit) => `${whoIn(limit)} may have only ${count(limit.most, 'task')} in running jobs.`,
  memberLimit: ({ queue, member, percent }) =>
    `${member} has reached one member's limit in ${queue}, now ${Number(percent.toFixed(1))}% of the lab.`,
  driversLimit: ({ queue }) => `Drivers already hold their share of ${queue}.`,
  behindInLine: ({ id }) => `Its queue is strictly first in, first out, and job ${id} is ahead of it.`,
  awaitingPreferred: () => 'It waits a few seconds for its preferred node or rack before it goes elsewhere.',
  hasReservation: ({ node, request }) =>
    `It needs ${formatResources(request)}, and has reserved ${node}. It starts when enough tasks there have ended.`,
  roomIsReserved: ({ node, id }) =>
    `The room on ${node} is reserved for job ${id}. A job that is restartable, or whose time limit ends first, could use it meanwhile.`,
  preempting: ({ node }) =>
    `Room is being taken back for it on ${node}. It starts when the warned tasks have stopped.`,
  borrowersHold: ({ queue, borrowers }) =>
    `${queue} is short of its guarantee, but the room is lent to jobs that cannot be preempted: ${borrowers.map((borrower) => `${borrower.member} in ${borrower.queue}`).join(', ')}.`,
  starting: () => 'It is about to start.',
}

export const endings: Words<Endings> = {
  exited: ({ code }) =>
    `Exited with code ${code}${code in EXIT_HINTS ? `, which usually means ${EXIT_HINTS[code]}` : ''}.`,
  cancelled: () => 'Cancelled.',
  preempted: ({ node }) =>
    `Preempted on ${node}, to give room or the machine back. It starts again when there is room.`,
  timeLimit: ({ seconds }) => `Stopped at its time limit of ${formatDuration(seconds)}.`,
  outOfMemory: ({ node, heldMiB, askedMiB }) =>
    `Stopped because ${node} was running out of memory. It held ${heldOver(heldMiB, askedMiB)}. Ask for more, or use less.`,
  memoryLimit: ({ heldMiB, askedMiB }) =>
    `Stopped by its queue's strict memory limit. It held ${heldOver(heldMiB, askedMiB)}. Ask for more, or use less.`,
  virtualLimit: ({ heldMiB, askedMiB }) =>
    `Stopped by its queue's limit on virtual memory. It mapped ${heldMiB === null ? 'too much' : formatMemory(heldMiB)} for a request of ${formatMemory(askedMiB)}. Ask for more memory.`,
  noFolder: ({ folder, node }) =>
    `The working folder ${folder} does not exist on ${node}, or may not be entered.`,
  noSnapshot: () => `The task's files are no longer in Labyard's data folder, so it could not start.`,
  rebooted: ({ node }) => `${node} restarted before the task ended.`,
  vanished: ({ node }) =>
    `Something outside Labyard killed the task's runner or deleted its folder on ${node}, so its exit code is not known.`,
  lost: ({ node }) => `${node} was declared lost, so the result is not known.`,
  forgotten: ({ node }) =>
    `It ran on ${node} after the restored backup was made. Its files have been deleted since, so the result is not known.`,
}

export const taskWarnings: Words<TaskWarnings> = {
  idleGpu: ({ seconds }) => `It holds a GPU that has been idle for ${formatDuration(seconds)}.`,
  strayGpu: ({ cards }) =>
    `It computes on GPU ${cards.join(', ')}, which it was not given. Leave CUDA_VISIBLE_DEVICES as Labyard sets it.`,
}
