import { existsSync, readFileSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import { inWords } from '../../../src-main/contract/words'
import { importHadoop } from '../../../src-main/formats/hadoop'
import { Refusal } from '../../../src-main/model/notices'
import { jobLimitsOf } from '../../../src-main/model/queues/limits'
import { route } from '../../../src-main/model/queues/routing'
import { percentOf, resolveShares } from '../../../src-main/model/queues/shares'
import { isLeaf, resolveQueues, stoppedBy } from '../../../src-main/model/queues/tree'

export const LAB = { cpuMilli: 32_000, memoryMiB: 32_768, gpus: 8 }
export const NO_NODES = { cpuMilli: 0, memoryMiB: 0, gpus: 0 }

/** Other people's files, which are kept beside the repository. */
export const YARN_FOLDER = fileURLToPath(new URL('../../../../shared/yarn/', import.meta.url))
export const hasYarnFolder = existsSync(YARN_FOLDER)
export const readYarnFile = (name) => readFileSync(YARN_FOLDER + name, 'utf8')

/** One property a line, from line 2. Keys get YARN's usual prefix unless they have one. */
export function capacityXml(properties) {
  const lines = Object.entries(properties).map(([key, value]) => {
    const name = /^(yarn|mapred)\./.test(key) ? key : `yarn.scheduler.capacity.${key}`
    return `<property><name>${name}</name><value>${value}</value></property>`
  })
  return ['<configuration>', ...lines, '</configuration>'].join('\n')
}

export const fairXml = (inner) => `<allocations>\n${inner}\n</allocations>`

export function refusalOf(xml) {
  try {
    importHadoop(xml)
  } catch (error) {
    if (error instanceof Refusal) return { ...error.problem, words: inWords(error.problem) }
    throw error
  }
  return undefined
}

export const queueAt = (plan, path) => resolveQueues(plan.root).get(path ? `root.${path}` : 'root')

export function fractionsOf(plan, total = LAB, label = '') {
  const shares = [...resolveShares(queueAt(plan, ''), label, total)].slice(1)
  return Object.fromEntries(shares.map(([{ path }, fractions]) => [path.slice('root.'.length), fractions]))
}

export const mapValues = (record, change) =>
  Object.fromEntries(Object.entries(record).map(([key, value]) => [key, change(value)]))

/** `guarantee/maximum` for each queue, in percent of the lab. */
export const sharesOf = (plan, total = LAB, label = '') =>
  mapValues(
    fractionsOf(plan, total, label),
    (share) => `${percentOf(share.guarantee)}/${percentOf(share.maximum)}`,
  )

/** The ignored keys by reason, without YARN's usual prefix. */
export function ignoredIn(notices) {
  const groups = notices.filter(({ code }) => code === 'keysIgnored').map(({ params }) => params)
  return Object.fromEntries(
    groups.map(({ reason, keys }) => [
      reason,
      keys.map((key) => key.replace('yarn.scheduler.capacity.', '')),
    ]),
  )
}

export const codesOf = (notices) => notices.map(({ code }) => code)

export function routeOf(plan, name, groups = [], asked = undefined) {
  try {
    return route(plan, resolveQueues(plan.root), { name, groups, admin: false }, asked).path
  } catch (error) {
    if (error instanceof Refusal) return error.problem.code
    throw error
  }
}

const rounded = (value) =>
  JSON.parse(JSON.stringify(value, (_, item) => (typeof item === 'number' ? Number(item.toFixed(6)) : item)))

/** Everything about a plan that the scheduler can notice. */
export function resolved(plan) {
  const { root, ...lab } = plan
  const queues = [...resolveQueues(root).values()]
  const labels = [
    ...new Set(queues.flatMap(({ config }) => config.labelShares ?? []).map(({ label }) => label)),
  ]
  const partitions = ['', ...labels.sort()].map((label) => resolveShares(queues[0], label, LAB))
  return rounded({
    ...lab,
    rulesOverride: lab.rulesOverride && lab.rules.length > 0,
    queues: queues.map((queue) => ({
      path: queue.path,
      shares: partitions.map((partition) => partition.get(queue)),
      settings: isLeaf(queue) ? queue.settings : queue.settings.childOrder,
      acls: [queue.config.submitAcl, queue.config.adminAcl],
      priority: queue.config.priority,
      stoppedBy: stoppedBy(queue)?.path,
      limits: jobLimitsOf(queue, partitions[0].get(queue).guarantee.memoryMiB, plan),
    })),
  })
}
