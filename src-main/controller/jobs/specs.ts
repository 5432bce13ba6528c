// Between what a member submits and the specs that are stored, in both directions.
import type { Submission, Work } from '../../contract/submission'
import { defaultJobName, withUnixLines } from '../../model/command'
import { DEFAULT_REQUEST, type Job, type JobSpec, type Stage } from '../../model/job'
import { checkJobSpec } from '../../model/job-checks'
import { Refusal } from '../../model/notices'
import { checkTaskCount, sizeOf, type Sweep } from '../../model/sweep'
import { positionsIn, type Outline } from './outline'

export const DRIVER_STAGE = 'driver'

/** A stage, with the rows that are stored apart from it. */
export interface NewStage extends Stage {
  rows: string[][]
}

type Shared = Pick<JobSpec, 'stage' | 'author' | 'upload' | 'after' | 'startAt' | 'driver'>

const definedIn = <T extends object>(values: T): Partial<T> =>
  Object.fromEntries(Object.entries(values).filter(([, value]) => value !== undefined)) as Partial<T>

export function stageFrom(work: Work, shared: Shared, first: number): NewStage {
  const { command = { argv: [] }, sweep, gpuMemoryMiB, node, rack, preferred, label, exclude } = work
  const { cpuMilli, memoryMiB, gpus } = { ...DEFAULT_REQUEST, ...definedIn(work) }
  const { workdir, environment, atOnce, diskRate, networkRate, timeLimitSeconds } = work
  const table = sweep && 'table' in sweep ? sweep.table : undefined
  const spec: JobSpec = {
    ...shared,
    command: 'shell' in command ? { ...command, shell: withUnixLines(command.shell) } : command,
    ...{ workdir, environment, atOnce, gpuMemoryMiB, diskRate, networkRate, timeLimitSeconds },
    env: work.env ?? {},
    setup: work.setup?.trim() ? withUnixLines(work.setup) : undefined,
    outputs: work.outputs?.length
      ? work.outputs.map((pattern) => pattern.replace(/^(\.\/)+(?=.)|(?<=.)\/+$/g, ''))
      : undefined,
    sweep: table ? { columns: table.columns, rowCount: table.rows.length } : (sweep as JobSpec['sweep']),
    retries: work.retries || undefined,
    // One GPU and an amount of its memory is a share of one.
    request: { cpuMilli, memoryMiB, gpus: gpuMemoryMiB && gpus === 1 ? 0 : gpus },
    gpuModel: work.gpuModel || undefined,
    placement: { node, rack: rack || undefined, preferred, label, exclude },
    restartable: work.restartable ?? false,
  }
  checkJobSpec(spec, sweep)
  checkTaskCount(first + sizeOf(sweep))
  return { first, count: sizeOf(sweep), spec, rows: table?.rows ?? [] }
}

export function stagesFrom(input: Submission, upload: JobSpec['upload']): [NewStage, ...NewStage[]] {
  const { stages = [], driver, startAt } = input
  const shared = { upload, startAt, after: input.after?.length ? input.after : undefined }
  if (driver && (input.sweep || stages.length > 0)) throw new Refusal('driverIsOneTask', {}, 'driver')
  if (stages.length === 0)
    return [stageFrom(input, { ...shared, ...(driver && { driver, stage: DRIVER_STAGE }) }, 0)]

  if (input.command && stages.every(({ command }) => command))
    throw new Refusal('commandUnused', {}, 'command')
  const made: NewStage[] = []
  for (const { name, ...own } of stages) {
    if (made.some(({ spec }) => spec.stage?.toLowerCase() === name.toLowerCase()))
      throw new Refusal('repeatedStage', { name }, 'stages')
    const work = { ...input, ...definedIn(own), env: { ...input.env, ...own.env } }
    const last = made.at(-1)
    try {
      made.push(stageFrom(work, { ...shared, stage: name }, last ? last.first + last.count : 0))
    } catch (error) {
      throw error instanceof Refusal && error.problem.field !== 'stages'
        ? new Refusal('inStage', { stage: name, why: error.problem }, 'stages')
        : error
    }
  }
  return made as [NewStage, ...NewStage[]]
}

/** Whether `stages` have the job's own commands, environment and files, whatever they ask of a node. */
export function runsTheSame(outline: Outline, stages: NewStage[]): boolean {
  const textOf = ({ spec }: Stage, rows: string[][]) => {
    const { stage, command, workdir, env, environment, setup, outputs, sweep, upload, driver } = spec
    const variables = Object.entries(env).sort()
    const texts = [stage, command, variables, setup, sweep, rows]
    return JSON.stringify([texts, workdir, environment, outputs, upload?.id, driver])
  }
  const rowsOf = (stage: Stage) =>
    stage.spec.sweep && 'columns' in stage.spec.sweep
      ? positionsIn(stage).map((position) => outline.valuesAt(position))
      : []
  const before = outline.stages.map((stage) => textOf(stage, rowsOf(stage)))
  return before.join() === stages.map((stage) => textOf(stage, stage.rows)).join()
}

function workOf(outline: Outline, stage: Stage): Work {
  const { command, workdir, env, environment, setup, outputs, atOnce, retries, restartable, sweep } =
    stage.spec
  const { request, placement, gpuMemoryMiB, gpuModel, diskRate, networkRate, timeLimitSeconds } = stage.spec
  const rows = () => positionsIn(stage).map((position) => outline.valuesAt(position))
  return definedIn({
    ...{
      command,
      workdir,
      env,
      environment,
      setup,
      outputs,
      atOnce,
      retries,
      restartable,
      ...request,
      ...placement,
    },
    ...{ gpuMemoryMiB, gpuModel, diskRate, networkRate, timeLimitSeconds },
    sweep:
      sweep && 'columns' in sweep
        ? { table: { columns: sweep.columns, rows: rows() } }
        : (sweep as Sweep | undefined),
  })
}

/** What submitting would take to get this job. What all its stages have alike is said once. */
export function submissionOf(job: Job, outline: Outline): Submission {
  const { name, queue, member, priority, held, spec } = job
  const { upload, after, startAt, driver } = spec
  const whole = definedIn({
    ...{
      name: name === defaultJobName(spec.command) ? undefined : name,
      queue,
      member,
      priority,
      after,
      startAt,
      driver,
    },
    held: held || undefined,
    upload: upload && { id: upload.id, folder: upload.folder },
  })
  if (driver || spec.stage === undefined) return { ...whole, ...workOf(outline, outline.stageAt(0)) }

  const works = outline.stages.map((stage) => workOf(outline, stage))
  const isCommon = ([key, value]: [string, unknown]) =>
    !['command', 'sweep', 'outputs', 'atOnce', 'env'].includes(key) &&
    works.every((work) => JSON.stringify(work[key as keyof Work]) === JSON.stringify(value))
  const common = Object.fromEntries(Object.entries(works[0] ?? {}).filter(isCommon))
  const shared = Object.entries(spec.env).filter(([name, value]) =>
    works.every(({ env }) => env?.[name] === value),
  )
  const env = Object.fromEntries(shared)
  const stages = works.map((work, number) => ({
    name: outline.stages[number]?.spec.stage ?? '',
    ...Object.fromEntries(Object.entries(work).filter(([key]) => !(key in common))),
    env: Object.fromEntries(Object.entries(work.env ?? {}).filter(([name]) => !Object.hasOwn(env, name))),
  }))
  return { ...whole, ...common, env, stages }
}
