import type { EndCause } from '../../model/job'
import type { AttemptEnd } from '../executor'
import { TICKS_PER_SECOND } from '../readings/sample'
import type { NodeClock } from './node-clock'

const RESULT =
  /^ended (\d{18}) (exited|cancelled|timeLimit|outOfMemory|memoryLimit|virtualLimit|noFolder|rebooted|vanished)(?::(\d+))? (\d{1,3}|-) (\S+) (\S+) (\S+) (\S+) (\d+|-)$/

const numberOrNull = (text: string | undefined): number | null => (text === '-' ? null : Number(text))

/** Reads a line "ended ATTEMPT RESULT". The result's fields are listed in resources/node/common.sh. */
export function parseEnd(line: string, clock: NodeClock): AttemptEnd | undefined {
  const [, attemptId, cause, mib, code, bootId = '', bootTime, start, end, ticks] = RESULT.exec(line) ?? []
  if (attemptId === undefined) return undefined
  const cpuTicks = numberOrNull(ticks)
  return {
    attemptId,
    cause: cause as EndCause,
    exitCode: numberOrNull(code),
    startedAt: clock.timeOf(bootId, Number(bootTime), Number(start)),
    endedAt: clock.timeOf(bootId, Number(bootTime), Number(end)),
    cpuSeconds: cpuTicks === null ? null : cpuTicks / TICKS_PER_SECOND,
    stoppedAtMiB: mib === undefined ? undefined : Number(mib),
  }
}
