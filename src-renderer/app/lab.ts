import { onScopeDispose, readonly, ref, shallowRef, watch, type ShallowRef } from 'vue'
import { clientOver, type Result, type Topic } from '../../src-main/contract/api'
import type { Bridge } from '../../src-main/contract/bridge'
import type { Input, Method } from '../../src-main/contract/inputs'
import { problemOf, type Problem } from '../../src-main/model/notices'

declare global {
  interface Window {
    labyard: Bridge
  }
}

export const lab = clientOver({
  // Vue's reactive objects cannot be cloned across the bridge.
  request: (method, input) => window.labyard.request(method, JSON.parse(JSON.stringify(input))),
  onEvent: (listener) => window.labyard.onEvent(listener),
})

/** The call did not reach the controller, and is worth making again once that is back. */
export const isAway = ({ code }: Problem): boolean => code === 'controllerAway' || code === 'controllerGone'

/** A busy lab changes all the time, so news waits until its last answer is this many times as old as it took to get. */
const REST = { factor: 8, mostMs: 1000 }

/** The answer to a call, asked for again whenever its input or one of its topics changes. A null input asks nothing. */
export function useLive<M extends Method>(
  method: M,
  topics: Topic[],
  input: () => Input<M> | null = () => ({}) as Input<M>,
): {
  data: ShallowRef<Result<M> | undefined>
  problem: ShallowRef<Problem | undefined>
  refresh: () => Promise<void>
} {
  const data = shallowRef<Result<M>>()
  const problem = shallowRef<Problem>()
  let requests = 0
  let wasAway = false
  let restsUntil = 0
  let timer: ReturnType<typeof setTimeout> | undefined

  async function refresh(): Promise<void> {
    // One call is under way at a time, and it is made again if anything changed meanwhile.
    if (++requests > 1) return
    for (let answered = 0; answered < requests;) {
      answered = requests
      const askedAt = performance.now()
      try {
        const asked = input()
        data.value = asked ? await lab.call(method, asked) : undefined
        restsUntil = performance.now() + Math.min(REST.mostMs, REST.factor * (performance.now() - askedAt))
        problem.value = undefined
        wasAway = false
      } catch (error) {
        const refusal = problemOf(error)
        wasAway = isAway(refusal)
        // One banner says so for the whole window, over the last answers.
        problem.value = wasAway ? undefined : refusal
      }
    }
    requests = 0
  }

  function refreshWhenRested(): void {
    timer ??= setTimeout(() => {
      timer = undefined
      void refresh()
    }, restsUntil - performance.now())
  }

  onScopeDispose(() => clearTimeout(timer))
  watch(input, refresh, { immediate: true })
  onScopeDispose(
    lab.onEvent((event) => {
      if (event.type !== 'changed') return
      if (wasAway || event.topics.some((topic) => topics.includes(topic))) refreshWhenRested()
    }),
  )
  return { data, problem, refresh }
}

const clock = ref(Date.now())
setInterval(() => (clock.value = Date.now()), 1000)
/** By this computer's clock. The lab's times go with `labNow`. */
export const now = readonly(clock)
