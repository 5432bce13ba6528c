import { shallowReactive } from 'vue'
import { problemOf, type Problem } from '../../src-main/model/notices'

export interface Action {
  busy: boolean
  problem: Problem | undefined
  /** Does `work` unless the last one is still under way, and keeps its refusal to be shown. */
  run(work: () => unknown): Promise<void>
}

export function useAction(): Action {
  const action: Action = shallowReactive({
    busy: false,
    problem: undefined,
    async run(work: () => unknown) {
      if (action.busy) return
      action.busy = true
      action.problem = undefined
      try {
        await work()
      } catch (error) {
        action.problem = problemOf(error)
      } finally {
        action.busy = false
      }
    },
  })
  return action
}

/** Reads a field that may be left empty. */
export function optional<T = string>(
  text: string,
  parse: (text: string) => T = (same) => same as T,
): T | undefined {
  return text.trim() === '' ? undefined : parse(text.trim())
}
