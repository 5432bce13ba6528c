import { initialPlan } from '../../src-main/model/queues/config'
import { LabyardPolicy } from '../../src-main/simulator/labyard-policy'
import { RequestsOnly, SlotsWithFifo } from './lab-week/baselines'
import { liveThrough } from './lab-week/live-through'
import { labWeek as weekOf } from './lab-week/workload'
import { report } from './measure'

const SEEDS = [1, 2, 3, 4, 5]
const BASELINES = { 'slots with FIFO': SlotsWithFifo, 'requests only': RequestsOnly }

const meanOf = (items, figure) => items.map(figure).reduce((sum, amount) => sum + amount) / items.length

export function labWeek() {
  const under = (policyFor) => SEEDS.map(weekOf).map((week) => ({ ...week, ...liveThrough(week, policyFor) }))
  const own = under((simulation) => new LabyardPolicy(simulation, initialPlan()))
  const peers = Object.entries(BASELINES).map(([name, Policy]) => [
    name,
    under((simulation) => new Policy(simulation)),
  ])

  for (const [index, seed] of SEEDS.entries()) {
    const [peer] = peers.map(([name, weeks]) => [name, weeks[index].meanSlowdown]).sort((a, b) => a[1] - b[1])
    report(`Lab week, seed ${seed}: mean slowdown`, own[index].meanSlowdown, '', { aim: peer[1] / 2, peer })
  }
  const compare = (measure, figure, unit = '') => {
    for (const [name, weeks] of peers)
      report(`Lab week: ${measure}`, meanOf(own, figure), unit, { peer: [name, meanOf(weeks, figure)] })
  }
  compare('mean slowdown', ({ meanSlowdown }) => meanSlowdown)
  compare('the part of it that is jobs that ask for too much', ({ slowdowns, jobs }) =>
    meanOf(slowdowns, (slowdown, index) => (jobs[index].guess === 'too high' ? slowdown : 0)),
  )
  compare('work finished by Friday night', ({ cpuHours }) => cpuHours, ' CPU·h')
  compare('times that a machine ran out of memory', ({ ends }) => ends.outOfMemory)
  compare('tasks killed for memory, by guard or kernel', ({ ends }) => ends.outOfMemory + ends.guarded)
  compare(
    'CPU that desk owners wanted and did not get',
    ({ ownersDeniedPercent }) => ownersDeniedPercent,
    '%',
  )
}
