// The shape of a scenario file. Times are seconds.
import { z } from 'zod'
import { planSchema } from '../contract/plan-schema'
import { MAX_CARDS } from '../model/gpu'
import { notice, Refusal, type Notice } from '../model/notices'
import { MAX_PRIORITY } from '../model/queues/config'

export const SCENARIO_LIMITS = { nodes: 10_000, jobs: 200_000, tasks: 1_000_000, megabytes: 100 }

function amount(least: number, most: number) {
  const error = `Give a number from ${least} to ${most.toLocaleString('en')}.`
  return z.number({ error }).min(least, error).max(most, error)
}

function listOf<Item extends z.ZodType>(item: Item, most: number) {
  const error = `Give a list of at most ${most.toLocaleString('en')}.`
  // The length is checked first, or each of millions of wrong items would be described.
  return z.array(z.unknown(), { error }).max(most, error).pipe(z.array(item))
}

const whole = (least: number, most: number) => amount(least, most).int('Give a whole number.')
const name = z.string({ error: 'Give a name in quotes.' }).min(1, 'Give a name.').max(4096).normalize()
const queue = name.regex(/^[^.]+(\.[^.]+)*$/, 'Give a queue’s name, or a path like vision.students.')
const [seconds, cpus, memoryMiB] = [amount(0, 1e12), amount(0, 100_000), amount(0, 1024 ** 3)]
const steps = listOf(z.object({ at: seconds, cpus, memoryMiB }), 100_000).nullish()

const node = z.object({
  name,
  cpus: amount(0.001, 100_000),
  memoryMiB: amount(1, 1024 ** 3),
  gpus: listOf(
    z.object({ model: z.string().max(4096), memoryMiB: amount(1, 1024 ** 3) }),
    MAX_CARDS,
  ).nullish(),
  label: name.nullish(),
  outside: steps,
})

const job = z.object({
  ...{ at: seconds, seconds, cpus, memoryMiB },
  ...{ gpus: whole(0, MAX_CARDS).nullish(), gpuMemoryMiB: memoryMiB.nullish(), gpuModel: name.nullish() },
  ...{
    member: name.nullish(),
    queue: queue.nullish(),
    priority: whole(-MAX_PRIORITY, MAX_PRIORITY).nullish(),
  },
  ...{ node: name.nullish(), label: name.nullish(), command: name.nullish() },
  tasks: whole(1, SCENARIO_LIMITS.tasks).nullish(),
  restartable: z.boolean().nullish(),
  timeLimitSeconds: amount(0.001, 1e12).nullish(),
  use: steps,
})

const scenario = z.object(
  {
    nodes: listOf(node, SCENARIO_LIMITS.nodes),
    jobs: listOf(job, SCENARIO_LIMITS.jobs),
    dropUnplaced: z.boolean().nullish(),
    queues: planSchema.nullish(),
  },
  { error: 'Give an object with "nodes" and "jobs".' },
)

export type Scenario = z.output<typeof scenario>

export const refusalAt = (path: PropertyKey[], detail: string): Refusal =>
  new Refusal('badScenario', { place: z.core.toDotPath(path), detail })

/** A key that means nothing here may be a note of the file's author, or a slip. */
function ignoredKeys(input: Scenario): Notice[] {
  const unknownIn = (items: object[], { shape }: z.ZodObject) =>
    items.flatMap((item) => Object.keys(item).filter((key) => !Object.hasOwn(shape, key)))
  const keys = new Set([
    ...unknownIn([input], scenario),
    ...unknownIn(input.nodes, node),
    ...unknownIn(input.jobs, job),
  ])
  return keys.size > 0 ? [notice('scenarioKeysIgnored', { keys: [...keys].slice(0, 20) })] : []
}

export function checkedScenario(input: unknown): { scenario: Scenario; notices: Notice[] } {
  const parsed = scenario.safeParse(input)
  if (!parsed.success) {
    const { path = [], message = '' } = parsed.error.issues[0] ?? {}
    throw refusalAt(path, message)
  }
  const { nodes, jobs } = parsed.data
  const names = new Set<string>()
  for (const [index, { name }] of nodes.entries())
    if (names.size === names.add(name).size)
      throw refusalAt(['nodes', index, 'name'], `Another node is named "${name}".`)
  for (const [index, { gpus, gpuMemoryMiB, gpuModel, node }] of jobs.entries()) {
    if (gpuModel && !gpus && !gpuMemoryMiB)
      throw refusalAt(['jobs', index, 'gpuModel'], 'Give "gpus" or "gpuMemoryMiB" with it.')
    if (gpuMemoryMiB && gpus && gpus > 1)
      throw refusalAt(['jobs', index, 'gpus'], '"gpuMemoryMiB" asks for part of one card, not of several.')
    if (node && !names.has(node)) throw refusalAt(['jobs', index, 'node'], `No node is named "${node}".`)
  }
  if (jobs.reduce((sum, { tasks }) => sum + (tasks ?? 1), 0) > SCENARIO_LIMITS.tasks)
    throw refusalAt(['jobs'], `They may have ${SCENARIO_LIMITS.tasks.toLocaleString('en')} tasks in all.`)
  return { scenario: parsed.data, notices: ignoredKeys(input as Scenario) }
}
