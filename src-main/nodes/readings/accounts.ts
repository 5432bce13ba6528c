import { outsideUseIn, type AccountReading, type TaskUsage } from '../../model/reading'
import type { Metered } from './meter'
import { sum } from './text'

/** A member's account may say anything, but its tasks cannot use more than the node's own account leaves unexplained. */
function believed({ tasks }: AccountReading, metered: Metered): [string, TaskUsage][] {
  const { diskReadRate, diskWriteRate, size } = metered
  const most = { ...outsideUseIn(metered, size.memoryMiB), diskReadRate, diskWriteRate }
  const all = Object.entries(tasks)
  const scales = (Object.keys(most) as (keyof typeof most)[]).map((kind) => {
    const said = sum(all.map(([, usage]) => usage[kind]))
    return [kind, Math.min(1, most[kind] / Math.max(1, said))] as const
  })
  return all.map(([attemptId, usage]) => [
    attemptId,
    {
      ...usage,
      ...Object.fromEntries(scales.map(([kind, scale]) => [kind, Math.round(usage[kind] * scale)])),
    },
  ])
}

/** Counts the tasks of members' accounts as the node's. What its own account has measured stands. */
export function withTasksOf(accounts: AccountReading[], metered: Metered): Metered {
  const cpuMilli = sum([...accounts, metered].map(({ tasksCpuMilli }) => tasksCpuMilli))
  return {
    ...metered,
    tasks: { ...Object.fromEntries(accounts.flatMap((each) => believed(each, metered))), ...metered.tasks },
    tasksCpuMilli: Math.min(metered.cpuMilli, cpuMilli),
  }
}
