// The two ways of sharing a lab that Labyard is compared with. They were fixed before any result was seen.
import { addTo, dominantShare, fits } from '../../../src-main/model/resources'

const sizeOf = ({ node: { machine } }) => ({
  cpuMilli: machine.cores * 1000,
  memoryMiB: machine.memoryMiB,
  gpus: machine.cards.length,
})

/** Keeps jobs in the order of their arrival, and each machine's room by requests alone. */
class Baseline {
  line = []

  constructor(simulation) {
    this.simulation = simulation
    this.free = new Map(simulation.machines.map((machine) => [machine, sizeOf(machine)]))
  }

  add(job) {
    this.line.push(job)
  }

  update() {}

  onEnded({ machine, record }) {
    addTo(this.free.get(machine), record.booked)
  }

  pass() {
    this.serve()
    this.line = this.line.filter(({ waiting }) => waiting > 0)
    return Infinity
  }

  largeEnough({ work }) {
    return this.simulation.machines.filter((machine) => fits(work.spec.request, sizeOf(machine)))
  }

  /** Says whether all of the job has started. */
  startAll(job, choose) {
    for (let machine; job.waiting > 0 && (machine = choose());) {
      const { request } = job.work.spec
      addTo(this.free.get(machine), request, -1)
      this.simulation.start(job, machine, request, [])
    }
    return job.waiting === 0
  }
}

/**
 * A slot for each core and each GPU, of which a task takes as many as it asks for, where most are free. Free memory is not
 * counted. GPU jobs have a line of their own, so that they hold up no others, and nothing overtakes in either.
 */
export class SlotsWithFifo extends Baseline {
  serve() {
    const stuck = new Set()
    for (const job of this.line) {
      const slots = { ...job.work.spec.request, memoryMiB: 0 }
      const emptiest = () =>
        this.largeEnough(job)
          .filter((machine) => fits(slots, this.free.get(machine)))
          .sort((a, b) => this.free.get(b).cpuMilli - this.free.get(a).cpuMilli)[0]
      if (!stuck.has(slots.gpus > 0) && !this.startAll(job, emptiest)) stuck.add(slots.gpus > 0)
    }
  }
}

/**
 * Best fit by the CPUs, memory and GPUs that are asked for, oldest first, with EASY backfill: the first job that must wait
 * reserves a machine, where others may have only what will not delay it. Jobs without GPUs keep off free GPUs if they can.
 */
export class RequestsOnly extends Baseline {
  serve() {
    let reservation
    for (const job of this.line) {
      const { request, timeLimitSeconds = Infinity } = job.work.spec
      const endsBy = this.simulation.timeline.now + timeLimitSeconds * 1000
      const tightest = () => {
        const [best] = [...this.free]
          .filter(([, free]) => fits(request, free))
          .filter(
            ([machine]) =>
              machine !== reservation?.machine || endsBy < reservation.at || fits(request, reservation.spare),
          )
          .sort(([, a], [, b]) => a.gpus - b.gpus || dominantShare(request, b) - dominantShare(request, a))
        if (best && best[0] === reservation?.machine && endsBy >= reservation.at)
          addTo(reservation.spare, request, -1)
        return best?.[0]
      }
      if (!this.startAll(job, tightest)) reservation ??= this.reserve(job)
    }
  }

  /** The machine that will have room soonest by time limits, or else once fewest tasks have ended. */
  reserve(job) {
    const { request } = job.work.spec
    const options = this.largeEnough(job).map((machine) => {
      const endings = [...this.simulation.runsOn(machine)]
        .map(({ record, job }) => ({
          ...record,
          by: record.start + (job.spec.timeLimitSeconds ?? Infinity) * 1000,
        }))
        .sort((a, b) => (a.by === b.by ? 0 : a.by - b.by))
      const option = { machine, at: 0, ends: 0, spare: { ...this.free.get(machine) } }
      for (const { booked, by } of endings) {
        if (fits(request, option.spare)) break
        addTo(option.spare, booked)
        Object.assign(option, { at: by, ends: option.ends + 1 })
      }
      addTo(option.spare, request, -1)
      return option
    })
    return options.sort((a, b) => (a.at === b.at ? a.ends - b.ends : a.at - b.at))[0]
  }
}
