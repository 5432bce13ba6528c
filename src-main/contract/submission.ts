import { z } from 'zod'
import { MAX_CARDS } from '../model/gpu'
import { MAX_RETRIES, MAX_STAGES } from '../model/job'
import { MAX_TASKS } from '../model/sweep'
import { formatDuration } from '../model/units'
import { between, cpuMilli, jobId, memoryMiB, path, priority, rate, text } from './schemas'

const MAX_PARAMETERS = 200
const index = z.number().int().min(0)

const sweep = z.union([
  z.strictObject({
    ranges: z
      .array(
        z
          .strictObject({ first: index, last: index, step: index.min(1) })
          .refine(({ first, last }) => first <= last),
      )
      .min(1)
      .max(10_000),
  }),
  z.strictObject({
    grid: z
      .array(z.strictObject({ name: text, values: z.array(z.string()).min(1) }))
      .min(1)
      .max(MAX_PARAMETERS),
  }),
  z.strictObject({
    table: z.strictObject({
      columns: z.array(text).min(1).max(MAX_PARAMETERS),
      rows: z.array(z.array(z.string())).min(1),
    }),
  }),
])

/** What the tasks of one stage run, and where. */
export const work = z
  .strictObject({
    /** A `shell` text that starts with `#!` is run by that interpreter. `args` are its $1, $2 and so on. */
    command: z.union([
      z.strictObject({ argv: z.array(z.string()) }),
      z.strictObject({ shell: z.string(), args: z.array(z.string()).optional() }),
    ]),
    workdir: path,
    env: z.record(z.string(), z.string()),
    /** A conda environment's name or folder, or a venv's folder, on the nodes. */
    environment: z.strictObject({ kind: z.enum(['conda', 'venv']), name: path }),
    setup: z.string(),
    /** Patterns, from the working folder. */
    outputs: z.array(path).max(100),
    sweep,
    atOnce: between(1, MAX_TASKS),
    retries: between(0, MAX_RETRIES),
    cpuMilli,
    memoryMiB,
    gpus: between(0, MAX_CARDS),
    gpuMemoryMiB: memoryMiB,
    gpuModel: z.string().trim().max(100),
    diskRate: rate,
    networkRate: rate,
    timeLimitSeconds: between(1, 366 * 86_400, formatDuration),
    restartable: z.boolean(),
    node: text,
    rack: text,
    preferred: z.boolean(),
    label: text,
    exclude: z.array(text).max(1000),
  })
  .partial()

export const submission = work.extend(
  z
    .object({
      name: z.string().max(200),
      queue: text,
      member: text,
      priority,
      /** From `uploads.finish`. */
      upload: z.strictObject({ id: z.string().regex(/^[0-9a-f]{32}$/), folder: text }),
      after: z.array(z.strictObject({ id: jobId, on: z.enum(['success', 'end']) })).max(1000),
      startAt: z.number().int().min(0).max(8e15),
      held: z.boolean(),
      driver: z.boolean(),
      /** They run in turn. What a stage leaves out, it takes from the job. Variables are added to the job's. */
      stages: z
        .array(work.extend({ name: text }))
        .min(1)
        .max(MAX_STAGES),
    })
    .partial().shape,
)

/** A job before its folder has been snapshotted: what a job file, a template, the form and the options hold. */
export const description = submission.omit({ upload: true }).extend({ folder: path.optional() })

export type Work = z.output<typeof work>
export type Submission = z.output<typeof submission>
export type JobDescription = z.output<typeof description>
