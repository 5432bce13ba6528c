import { ref } from 'vue'
import type { JobDescription, Submission } from '../../src-main/contract/submission'
import type { Dependency } from '../../src-main/model/job'
import { exactMoment, parseMoment } from '../../src-main/model/moment'
import { problemOf, Refusal, type Notice } from '../../src-main/model/notices'
import { parseInteger } from '../../src-main/model/units'
import { optional } from '../app/action'
import { emptyWork, workDraftOf, workOf, type WorkDraft } from './work-draft'

export type StageDraft = WorkDraft & { name: string }

export const emptyDraft = () => ({
  ...emptyWork(),
  ...{ name: '', folder: '', queue: '', member: '', priority: '', after: '', afterAny: '', start: '' },
  ...{ held: false, driver: false, asMe: false, stages: [] as StageDraft[] },
  /** From the last file that was opened. */
  notices: [] as Notice[],
  /** The waiting job that it is to replace, and that job's snapshot for as long as it is kept. */
  editing: undefined as
    { id: number; member: string; runsAs: string; upload: Submission['upload'] } | undefined,
})
export type Draft = ReturnType<typeof emptyDraft>

/** Outlives the screen, so a look at the nodes loses nothing that was typed. */
export const draft = ref(emptyDraft())

export function draftOf(job: JobDescription): Draft {
  const {
    name = '',
    folder = '',
    queue = '',
    member = '',
    held = false,
    driver = false,
    after = [],
    stages = [],
  } = job
  const awaited = (kind: Dependency['on']) =>
    after
      .filter(({ on }) => on === kind)
      .map(({ id }) => id)
      .join(', ')
  return {
    ...{ ...emptyDraft(), ...workDraftOf(job), name, folder, queue, member, held, driver },
    priority: job.priority ? String(job.priority) : '',
    after: awaited('success'),
    afterAny: awaited('end'),
    start: job.startAt ? exactMoment(job.startAt) : '',
    // The form shows these for each stage, so a stage takes the job's now.
    stages: stages.map((stage) => ({
      ...workDraftOf({
        command: job.command,
        sweep: job.sweep,
        outputs: job.outputs,
        atOnce: job.atOnce,
        ...stage,
      }),
      name: stage.name,
    })),
    ...(stages.length > 0 && { command: '', sweep: '', outputs: '', atOnce: '' }),
  }
}

function stageOf(typed: StageDraft) {
  try {
    return { ...workOf(typed), name: typed.name.trim() }
  } catch (error) {
    throw new Refusal('inStage', { stage: typed.name, why: problemOf(error) }, 'stages')
  }
}

export function describedBy(typed: Draft): JobDescription {
  const awaited = (text: string, on: Dependency['on'], field: string) =>
    text
      .split(/[\s,，;]+/)
      .filter(Boolean)
      .map((id) => ({ id: parseInteger(id, field), on }))
  const after = [...awaited(typed.after, 'success', 'after'), ...awaited(typed.afterAny, 'end', 'afterAny')]
  return {
    ...workOf(typed),
    name: optional(typed.name),
    folder: optional(typed.folder),
    queue: optional(typed.queue),
    member: optional(typed.member),
    priority: optional(typed.priority, (text) => parseInteger(text, 'priority')),
    after: after.length > 0 ? after : undefined,
    startAt: optional(typed.start, (text) => parseMoment(text, Date.now())),
    held: typed.held || undefined,
    driver: typed.driver || undefined,
    stages: typed.stages.length > 0 ? typed.stages.map(stageOf) : undefined,
  }
}

/** The first stage is what the form held until now. */
export function addStage(typed: Draft): void {
  const { stages, command, given, outputs, sweep, array, grid, table, atOnce } = typed
  if (stages.length === 0) {
    const own = {
      command,
      outputs,
      sweep,
      array,
      grid,
      table,
      atOnce,
      given: { command: given.command, env: {} },
    }
    stages.push({ ...emptyWork(), ...own, name: 'stage1' })
    Object.assign(typed, { command: '', outputs: '', sweep: '', atOnce: '', driver: false })
  }
  stages.push({ ...emptyWork(), name: `stage${stages.length + 1}` })
}
