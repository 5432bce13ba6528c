import { z } from 'zod'
import { JOB_STATES, type JobState } from '../model/job'
import { FILE_STATES } from '../model/retention'
import { MAX_TASKS } from '../model/sweep'
import type { EnvironmentView, JobDetail, JobSummary, TaskGrid } from './job-views'
import {
  between,
  cpuMilli,
  jobId,
  jobIds,
  memoryMiB,
  named,
  nothing,
  priority,
  taskName,
  text,
} from './schemas'
import { description, submission, type JobDescription, type Submission } from './submission'

const oneJob = z.strictObject({ id: jobId })

export const jobInputs = {
  'jobs.submit': submission,
  /** Gives the refusal that submitting it would. */
  'jobs.check': submission,
  'jobs.runAgain': oneJob,
  'jobs.describe': oneJob,
  'jobs.csv': oneJob,
  /** Replaces all of a job that has not started. An admin who changes what a member's job runs must say `asMe`. */
  'jobs.edit': oneJob.extend({ job: submission, asMe: z.boolean().default(false) }),
  'jobs.list': z
    .strictObject({
      states: z.array(z.enum(JOB_STATES)),
      /** `text` is sought in the names, commands, folders and variables that the caller may see. */
      ...{ text, member: text, queue: text, node: text, files: z.enum(FILE_STATES) },
      /** Newest first, starting below this id. */
      before: jobId,
    })
    .partial()
    .extend({ limit: between(1, 10_000).default(100) }),
  /** With all its tasks, or `limit` of those that `task` names, past the first `from`. */
  'jobs.show': oneJob.extend({
    task: taskName.optional(),
    from: between(0, MAX_TASKS).optional(),
    limit: between(0, MAX_TASKS).optional(),
  }),
  /** The states of `limit` tasks, past the first `from` of those in `state`. */
  'jobs.grid': oneJob.extend({
    state: z.enum(JOB_STATES).optional(),
    from: between(0, MAX_TASKS).default(0),
    limit: between(0, MAX_TASKS).default(MAX_TASKS),
  }),
  'jobs.wait': jobIds,
  'jobs.cancel': jobIds,
  'jobs.hold': jobIds,
  'jobs.release': jobIds,
  'jobs.rerun': oneJob,
  'jobs.move': oneJob.extend({ queue: text }),
  'jobs.prioritise': oneJob.extend({ priority }),
  /** `task` is needed only where several run. */
  'jobs.resize': oneJob.extend(z.object({ task: taskName, cpuMilli, memoryMiB }).partial().shape),
  'environments.list': nothing,
  'templates.list': nothing,
  'templates.get': named,
  'templates.save': named.extend({ job: description, replace: z.boolean().default(false) }),
  'templates.remove': named,
}

export interface JobResults {
  'jobs.submit': { id: number }
  'jobs.runAgain': { id: number }
  'jobs.describe': Submission
  'jobs.csv': string
  'jobs.list': JobSummary[]
  'jobs.show': JobDetail
  'jobs.grid': TaskGrid
  'jobs.wait': { id: number; state: JobState }[]
  'jobs.rerun': { tasks: number }
  'environments.list': EnvironmentView[]
  'templates.list': string[]
  'templates.get': JobDescription
}
