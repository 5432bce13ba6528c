import { validInput } from '../../contract/validate'
import type { DriverCommand } from '../../formats/driver-words'
import { groupBy } from '../../model/group-by'
import type { Job, JobSpec } from '../../model/job'
import { Refusal } from '../../model/notices'
import { coverage, type Resources } from '../../model/resources'
import { partKey, type LiveJob } from '../jobs/live-job'
import { demandOf, plainDemand, renew } from '../jobs/offers'
import { stageFrom } from '../jobs/specs'
import { checkPlacement } from '../jobs/submitting'
import type { Lab } from '../lab'

const MOST_SHAPES = 1000

/** The rack that could start most of the tasks now, or else hold most of them. */
function roomiestRack({ context }: Lab, record: Job, spec: JobSpec, count: number): string {
  const hosts = context.scheduler.hostsFor(demandOf(context, record, { number: 1, spec }))
  const racks = [...groupBy(hosts, ({ node }) => node.settings.rack)].flatMap(([rack, inRack]) => {
    const holds = (room: Resources) => Math.max(0, Math.floor(coverage(spec.request, room)))
    const total = (roomOf: (host: (typeof hosts)[number]) => Resources) =>
      inRack.reduce((sum, host) => sum + (host.ready ? holds(roomOf(host)) : 0), 0)
    return rack === undefined
      ? []
      : {
          rack,
          now: Math.min(
            count,
            total(({ free }) => free),
          ),
          ever: total(({ offer }) => offer),
        }
  })
  const [best] = racks.sort((a, b) => b.now - a.now || b.ever - a.ever)
  if (!best) throw new Refusal('noRackFits', {})
  return best.rack
}

/** Adds a stage to the driver's job, unless this very request has added it before. */
export function request(lab: Lab, job: LiveJob, asked: Extract<DriverCommand, { verb: 'request' }>): void {
  const { context } = lab
  const { record, outline, tasks } = job
  const { name, digest } = asked
  const earlier = outline.named(name)
  if (earlier?.request === digest) return
  if (earlier) throw new Refusal('requestDiffers', { name })
  if (tasks.isCutShort) throw new Refusal('driverIsEnding', {})

  const { author, upload, workdir, environment, setup, restartable, env, placement } = record.spec
  const own = validInput('jobs.submit', asked.work)
  const work = {
    ...own,
    workdir,
    environment,
    setup,
    restartable,
    exclude: placement.exclude,
    env: { ...env, ...own.env },
  }
  const { first, count, spec } = stageFrom(work, { author, upload, stage: name }, record.taskCount)
  checkPlacement(lab, { ...spec.placement, exclude: [] })
  const grown = { ...record, taskCount: first + count }
  // Nodes that the driver has excluded may be let back, so they do not count against a request.
  context.scheduler.checkAdmissible({ ...plainDemand(context, { ...grown, steering: null }, spec), part: 1 })
  context.scheduler.checkGrowth(record.id, count)
  if (asked.isOnOneRack)
    spec.placement = { ...spec.placement, preferred: undefined, rack: roomiestRack(lab, grown, spec, count) }
  if (job.parts.size >= MOST_SHAPES && !job.parts.has(partKey(spec)))
    throw new Refusal('tooManyShapes', { most: MOST_SHAPES })

  const stage = { first, count, spec, request: digest }
  context.store.stages.save(record, stage)
  record.taskCount = grown.taskCount
  outline.add(stage)
  tasks.add(count)
  job.open(stage)
  renew(context, job, (part) => part.spec.driver === true)
  lab.jobs.settle(job)
}
