import { setTimeout as sleep } from 'node:timers/promises'
import { attemptIdFrom } from '../model/job'
import { attemptFolder } from '../model/node'
import { Refusal } from '../model/notices'
import type { AgentExecutor } from './agent/agent-executor'

const DEADLINE_MS = 20_000
const POLL_MS = 10
const GREETING = 'Labyard works here'

/** Runs a task in the way that every job will be run, reads its log, and deletes its folder. */
export async function runTestJob(executor: AgentExecutor, root: string): Promise<void> {
  const attemptId = attemptIdFrom(Math.random)
  await executor.launch({
    attemptId,
    bootId: executor.bootId,
    jobId: 0,
    member: 'labyard',
    command: { shell: `echo ${GREETING}` },
    workdir: undefined,
    env: {},
    timeLimitSeconds: DEADLINE_MS / 1000,
    graceSeconds: 0,
    ...{ memoryMiB: 0, virtualMiB: undefined, strictMemory: false, cores: [], lowered: true, logLimitMiB: 1 },
  })
  for (const deadline = Date.now() + DEADLINE_MS; Date.now() < deadline; await sleep(POLL_MS)) {
    const [end] = (await executor.reconcile([attemptId])).ended
    if (!end) continue
    const log = (await executor.readLog({ root, id: attemptId }, 0))?.bytes.toString().trim()
    await executor.files.delete([attemptFolder({ root, id: attemptId })])
    if (end.exitCode === 0 && log?.endsWith(GREETING)) return
    throw new Refusal('testJobFailed', { detail: log || end.cause })
  }
  throw new Refusal('testJobFailed', { detail: 'it never ended' })
}
