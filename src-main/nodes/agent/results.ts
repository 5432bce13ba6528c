import type { EndCause } from '../../model/job'
import type { AttemptEnd } from '../executor'
import { TICKS_PER_SECOND } from '../readings/sample'
import type { NodeClock } from './node-clock'

const RESULT =
  /^ended (\d{18}) (exited|cancelled|preempted|timeLimit|outOfMemory|memoryLimit|virtualLimit|noFolder|rebooted|vanished)(?::(\d{1,9}))? (\d{1,3}|-) (\S+) (\S+) (\S+) (\S+) (\d{1,14}|-)$/

const numberOrNull = (text: string | undefined): number | null => (text === '-' ? null : Number(text))
const secondsIn = (text = ''): number => (/^\d{1,10}(\.\d+)?$/.test(text) ? Number(text) : NaN)

/** Reads a line "ended ATTEMPT RESULT". The result's fields are listed in resources/node/common.sh. */
export function parseEnd(line: string, clock: NodeClock): AttemptEnd | undefined {
  const [, attemptId, cause, mib, code, bootId = '', bootTime, start, end, ticks] = RESULT.exec(line) ?? []
  if (attemptId === undefined) return undefined
  const cpuTicks = numberOrNull(ticks)
  const timeOf = (uptime: number) => clock.timeOf(bootId, secondsIn(bootTime), uptime)
  return {
    attemptId,
    cause: cause as EndCause,
    exitCode: numberOrNull(code),
    startedAt: timeOf(Math.min(secondsIn(start), secondsIn(end))),
    endedAt: timeOf(secondsIn(end)),
    cpuSeconds: cpuTicks === null ? null : cpuTicks / TICKS_PER_SECOND,
    stoppedAtMiB: mib === undefined ? undefined : Number(mib),
  }
}
