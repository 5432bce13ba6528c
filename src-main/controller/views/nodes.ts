import type { CardView, NodeDetail, NodeView } from '../../contract/views'
import { outsideOn } from '../../model/gpu'
import { labelOf } from '../../model/login'
import { rootOf } from '../../model/node'
import { protectionsOf } from '../../model/protections'
import { addTo, mapResources, noResources, type Resources } from '../../model/resources'
import { fingerprintOf } from '../../nodes/ssh/host-keys'
import type { Slot } from '../../scheduler/placement/cards'
import type { Host } from '../../scheduler/placement/host'
import { maySeeInside } from '../access'
import type { Call } from '../call'
import { authorName } from '../jobs/authors'
import type { Lab } from '../lab'
import type { LiveNode } from '../nodes/live-node'
import { warningsOf } from '../nodes/warnings'

function cardView(slot: Slot, { ready }: Host): CardView {
  const { card, reading, isUsable, isTaken } = slot
  const bookings = [...slot.bookings]
  const outside = reading && outsideOn(reading, (id) => bookings.some(({ attemptId }) => attemptId === id))
  return {
    ...card,
    state:
      bookings.length > 0
        ? 'booked'
        : !isUsable
          ? 'unusable'
          : isTaken
            ? 'outside'
            : ready
              ? 'free'
              : 'closed',
    usedMiB: reading?.usedMiB ?? null,
    busyPercent: reading?.busyPercent ?? null,
    problem: reading?.problem ?? null,
    holders: bookings.map(
      ({
        seat: {
          job: { demand },
        },
      }) => {
        return { jobId: demand.id, member: demand.member, memoryMiB: demand.cards?.memoryMiB ?? null }
      },
    ),
    outside: (outside?.processes ?? []).map(({ name, account, memoryMiB, display }) => ({
      name,
      account,
      memoryMiB,
      display,
    })),
  }
}

function holdersOn({ bookings }: Host): NodeView['holders'] {
  const held = new Map<string, Resources>()
  for (const booking of bookings) {
    const { member } = booking.seat.job.demand
    const total = held.get(member) ?? noResources()
    addTo(total, booking.held)
    held.set(member, total)
  }
  return [...held]
    .map(([member, total]) => ({ member, ...total }))
    .sort((a, b) => a.member.localeCompare(b.member))
}

export function nodeView(lab: Lab, node: LiveNode): NodeView {
  const { record, state, problems, unreachableSince, reading } = node
  const { name, ssh, machine, settings } = record
  const host = lab.context.scheduler.host(record.id)
  const cards = host.cards.slots.map((slot) => cardView(slot, host))
  // People count cards, so here a card that is partly held is held.
  const counted = (amounts: Resources, ...states: CardView['state'][]) => ({
    ...amounts,
    gpus: cards.filter((card) => !card.partitioned && states.includes(card.state)).length,
  })
  const free = counted(host.free, 'free')
  return {
    ...{ name, state, problems, unreachableSince, machine, settings, cards },
    problem: problems[0] ?? null,
    warnings: warningsOf(node),
    address: ssh && `${ssh.user}@${labelOf(ssh)}`,
    fingerprint: ssh && fingerprintOf(ssh.hostKey),
    root: rootOf(record),
    takesWork: host.ready,
    offer: host.offer,
    booked: counted(host.booked, 'booked'),
    outside: counted(host.outside, 'outside'),
    free: mapResources((kind) => (host.ready ? Math.max(0, free[kind]) : 0)),
    holders: holdersOn(host),
    runningTasks: lab.attempts.on(node).size,
    reading: reading ? { ...reading, tasks: {}, cards: [] } : null,
  }
}

export function nodeDetail({ lab, caller }: Call, node: LiveNode): NodeDetail {
  const tasks = [...lab.attempts.on(node).values()].map(
    ({ job: { record }, stage: { spec }, booking, usage, gpus }) => {
      return {
        jobId: record.id,
        jobName: maySeeInside(caller, record) ? record.name : '',
        member: record.member,
        request: { ...booking.request, gpus: spec.request.gpus },
        gpuMemoryMiB: spec.gpuMemoryMiB,
        restartable: spec.restartable,
        usage,
        warnings: gpus?.warnings ?? [],
      }
    },
  )
  return {
    ...nodeView(lab, node),
    tasks,
    sharedAccount: node.accounts.isShared,
    holdsController: node.accounts.holdsController ?? node.record.ssh === null,
    enrolments: node.accounts.enrolled.map(({ member, user, enrolment, trouble }) => ({
      member: authorName(lab, { author: member }),
      account: user,
      isLeaving: enrolment.isLeaving === true,
      problem: caller.admin || caller.id === member ? trouble : null,
    })),
    protections: node.reading ? protectionsOf(node.record, node.reading.abilities) : [],
    hasOutputs: lab.context.store.attempts.hasAnyOn(node.record.id),
  }
}
