// How members behave and what is measured, alike for every policy. Fixed before any result was seen.
import { Simulation } from '../../../src-main/simulator/simulation'
import { cpuHoursOf, LARGEST_REQUEST_MIB, WORKING_DAYS_MS } from './workload'

const NOTICED_AFTER_MS = 15 * 60_000
/** The usual bound, which keeps the very shortest jobs from deciding the mean. */
const SLOWDOWN_BOUND_MS = 10_000

/** A member submits a killed task again, with enough memory or twice the time. */
function mended({ job, record }) {
  const { spec, use } = job
  const enough = Math.min(LARGEST_REQUEST_MIB, Math.ceil(1.25 * use.at(-1).memoryMiB))
  const change =
    record.outcome === 'timeLimit'
      ? { timeLimitSeconds: 2 * spec.timeLimitSeconds }
      : { request: { ...spec.request, memoryMiB: Math.max(spec.request.memoryMiB, enough) } }
  return {
    ...job,
    at: record.end + NOTICED_AFTER_MS,
    tasks: [job.tasks[record.task]],
    spec: { ...spec, ...change },
  }
}

/** A job's slowdown is the time from its submission until its last task has finished, over the length of its longest task. */
export function liveThrough(week, policyFor) {
  const simulation = new Simulation(week, policyFor)
  const origins = [...week.jobs.keys()]
  const doneAt = week.jobs.map(() => 0)
  const ends = { finished: 0, preempted: 0, timeLimit: 0, guarded: 0, outOfMemory: 0 }
  let cpuHours = 0
  simulation.onRunEnded = (run) => {
    const { job, task, end, outcome } = run.record
    ends[outcome]++
    if (outcome === 'preempted') return
    if (outcome !== 'finished') return void (origins[simulation.submit(mended(run))] = origins[job])
    doneAt[origins[job]] = end
    if (end <= WORKING_DAYS_MS) cpuHours += cpuHoursOf(run.job, run.job.tasks[task])
  }
  const { runs, unplaced } = simulation.run()
  if (unplaced.length > 0) throw new Error(`A job never ran: ${JSON.stringify(unplaced[0])}`)

  const slowdowns = week.jobs.map(({ at, tasks }, index) =>
    Math.max(1, (doneAt[index] - at) / Math.max(SLOWDOWN_BOUND_MS, ...tasks)),
  )
  const outside = (key) => simulation.machines.reduce((sum, { outsideCpu }) => sum + outsideCpu[key], 0)
  return {
    ...{ runs, slowdowns, ends },
    meanSlowdown: slowdowns.reduce((sum, slowdown) => sum + slowdown) / slowdowns.length,
    /** Of the tasks that had finished by Friday's end. By Sunday's, any policy has finished nearly all. */
    cpuHours,
    ownersDeniedPercent: (100 * outside('denied')) / outside('wanted'),
  }
}
