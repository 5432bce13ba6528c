import { inWords } from '../../contract/words'
import { driverHelp } from '../../contract/words/en/job-flow'
import type { DriverCommand } from '../../formats/driver-words'
import { hasEnded, LOG_CHUNK_BYTES } from '../../model/job'
import { Refusal } from '../../model/notices'
import type { DriverAnswer } from '../../nodes/executor'
import { gather, resultsOf } from '../files/inputs'
import { lastAttempts } from '../files/outputs'
import { reach } from '../jobs/authors'
import { supply } from '../jobs/launch'
import type { LiveAttempt, LiveJob } from '../jobs/live-job'
import { positionsIn, type Span } from '../jobs/outline'
import type { Lab } from '../lab'
import { request } from './request'

const DONE: DriverAnswer = { status: 0, text: '' }

/** Without names, all but the driver. A task that is named twice comes once. */
function spansOf({ outline, record }: LiveJob, names: string[]): Span[] {
  if (names.length === 0) return [{ first: 1, count: record.taskCount - 1 }]
  const spans = [...new Set(names)].map((name) => {
    const span = outline.find(name)
    if (!span || span.first === 0) throw new Refusal('unknownRequest', { name })
    return span
  })
  const wholes = new Set(spans)
  return spans.filter(
    (span) => span === outline.stageAt(span.first) || !wholes.has(outline.stageAt(span.first)),
  )
}

function printed(rows: Record<string, string | number | null>[], json: boolean): string {
  if (json) return `${JSON.stringify(rows)}\n`
  return rows
    .map(
      (row) =>
        `${Object.values(row)
          .map((value) => value ?? '-')
          .join('\t')}\n`,
    )
    .join('')
}

function taskRows(lab: Lab, job: LiveJob, spans: Span[]) {
  return spans.flatMap((span) => {
    const attempts = new Map(
      lastAttempts(lab, job.record, span).map((attempt) => [attempt.position, attempt]),
    )
    return positionsIn(span).map((position) => {
      const [state, attempt] = [job.tasks.of(position), attempts.get(position)]
      const last = state === 'waiting' ? undefined : attempt
      return {
        name: job.outline.nameAt(position),
        state,
        node: last?.nodeName ?? null,
        exitCode: last?.exitCode ?? null,
      }
    })
  })
}

/** It also resolves when the driver that waits is gone. */
function untilEnded({ job, record }: LiveAttempt, positions: number[], any: boolean): Promise<void> {
  const hasTaskEnded = (position: number) => hasEnded(job.tasks.of(position))
  return job.until(() => {
    if (record.cause || positions.length === 0) return true
    if (any) return positions.some(hasTaskEnded)
    while (positions.length > 0 && hasTaskEnded(positions.at(-1) ?? 0)) positions.pop()
    return positions.length === 0
  })
}

async function logOf(lab: Lab, job: LiveJob, [span]: Span[]): Promise<string> {
  const [attempt] = span ? lastAttempts(lab, job.record, { first: span.first, count: 1 }) : []
  if (!attempt) return ''
  const log = await (await reach(lab, job.record, attempt))?.executor.readLog(attempt, -LOG_CHUNK_BYTES)
  if (!log && attempt.cause) throw new Refusal('logGone', { node: attempt.nodeName })
  return log?.bytes.toString() ?? ''
}

/** Every command is safe to repeat, as it will be if the controller stops before it has answered. */
export async function carryOut(lab: Lab, driver: LiveAttempt, command: DriverCommand): Promise<DriverAnswer> {
  const { job } = driver
  const { record } = job
  switch (command.verb) {
    case 'help':
      return { ...DONE, text: driverHelp }
    case 'request':
      request(lab, job, command)
      return DONE
    case 'tasks':
      return { ...DONE, text: printed(taskRows(lab, job, spansOf(job, command.names)), command.json) }
    case 'wait': {
      const spans = spansOf(job, command.names)
      await untilEnded(driver, spans.flatMap(positionsIn), command.any)
      const ended = taskRows(lab, job, spans).filter(({ state }) => hasEnded(state))
      return {
        status: Number(ended.some(({ state }) => state === 'failed')),
        text: printed(ended, command.json),
      }
    }
    case 'log':
      return { ...DONE, text: await logOf(lab, job, spansOf(job, command.names)) }
    case 'fetch': {
      const outputs = await resultsOf(lab, record, spansOf(job, command.names))
      const { id } = await gather(lab, outputs)
      await supply(lab.context, driver, await driver.account.connected(), id)
      const text = outputs.unmatched.map((missing) => `labyard-driver: ${inWords(missing)}\n`).join('')
      return { status: Number(text !== ''), text, isError: true, archive: id }
    }
    case 'release': {
      const positions = spansOf(job, command.names)
        .flatMap(positionsIn)
        .filter((position) => !hasEnded(job.tasks.of(position)))
      for (const position of positions) {
        lab.context.store.stages.release(record.id, position)
        job.tasks.released.add(position)
      }
      lab.attempts.cancel(job, new Set(positions))
      return DONE
    }
    case 'exclude':
    case 'include': {
      if (command.verb === 'exclude') for (const name of command.names) lab.fleet.named(name)
      const others = (record.steering?.excluded ?? []).filter((name) => !command.names.includes(name))
      const excluded = [...new Set([...others, ...(command.verb === 'exclude' ? command.names : [])])]
      lab.jobs.change(job, { steering: { ...record.steering, excluded } })
      return DONE
    }
    case 'nodes': {
      const rows = lab.fleet.sorted().map(({ record: { name, settings }, state }) => {
        return { name, state, rack: settings.rack ?? null, label: settings.label ?? null }
      })
      return { ...DONE, text: printed(rows, command.json) }
    }
    case 'progress':
      record.steering = {
        ...record.steering,
        progress: { percent: command.percent, message: command.message },
      }
      lab.jobs.settle(job)
      return DONE
  }
}
