import { useEventListener, useResizeObserver } from '@vueuse/core'
import { nextTick, onMounted, onUnmounted, shallowReactive, type ShallowRef } from 'vue'
import { isWorthWaiting, QUICKEST_POLL_MS, SLOWEST_POLL_MS } from '../../../src-main/contract/follow-log'
import type { LogTarget } from '../../../src-main/contract/logs'
import type { Row } from '../../../src-main/model/log/row'
import type { ByteRange } from '../../../src-main/model/log/terminal'
import { problemOf, type Problem } from '../../../src-main/model/notices'
import { isAway, lab } from '../../app/lab'
import { Excerpt } from './excerpt'
import { centreMatch, distanceToFoot, firstVisibleIndex, holdPlace } from './viewport'

/** Joins a log to the element that scrolls through it. */
export function useBrowsing(target: LogTarget, element: Readonly<ShallowRef<HTMLElement | null>>) {
  const excerpt = new Excerpt(lab, target)
  const state = shallowReactive({
    rows: [] as Row[],
    size: 0,
    /** The offset of the first row in view. */
    offset: 0,
    complete: false,
    partial: false,
    following: true,
    problem: undefined as Problem | undefined,
  })
  let moves = Promise.resolve()
  let waitingMoves = 0
  let lastTop = 0
  let isAtEnd = false
  /** The reader has reached for it. It also scrolls up by itself, when a change in the page makes it taller for a moment. */
  let isHandled = false

  function noteScroll(view: HTMLElement): void {
    if (isHandled && view.scrollTop < lastTop && distanceToFoot(view) > 2) state.following = false
    lastTop = view.scrollTop
    state.offset = state.rows[firstVisibleIndex(view)]?.offset ?? 0
  }

  async function draw(scroll?: (view: HTMLElement) => void): Promise<void> {
    const view = element.value
    if (!view) return
    // The event for a scroll that has just happened may still be on its way.
    noteScroll(view)
    const restore = holdPlace(view)
    const { size, complete, hasEarlier, hasLater } = excerpt
    Object.assign(state, {
      rows: excerpt.terminal.shownRows(),
      size,
      complete,
      partial: hasEarlier || hasLater,
    })
    await nextTick()
    if (state.following) view.scrollTop = view.scrollHeight
    else restore()
    scroll?.(view)
    lastTop = view.scrollTop
    noteScroll(view)
  }

  /** Moves run one at a time, in the order in which they were asked for. */
  function move(work: () => Promise<void>, scroll?: (view: HTMLElement) => void): Promise<void> {
    waitingMoves++
    return (moves = moves
      .then(work)
      .then(() => ((state.problem = undefined), draw(scroll)))
      .catch((error: unknown) => void (state.problem = problemOf(error)))
      .finally(() => waitingMoves--))
  }

  function leave(work: () => Promise<void>, scroll?: (view: HTMLElement) => void): Promise<void> {
    state.following = false
    return move(work, scroll)
  }

  async function keepUp(): Promise<void> {
    if (!state.following) return
    try {
      if (isAtEnd) return await excerpt.catchUp()
      await excerpt.toEnd()
      isAtEnd = true
      if (excerpt.isThin) await draw().then(() => excerpt.earlier())
    } catch (error) {
      if (!(await isWorthWaiting(lab, target.id, error))) throw error
    }
  }

  function follow(): Promise<void> {
    state.following = true
    isHandled = false
    return move(() => ((isAtEnd = false), keepUp()))
  }

  let timer: ReturnType<typeof setTimeout> | undefined
  async function poll(pause: number): Promise<void> {
    const { size } = excerpt
    const mayAnswer = !state.problem || isAway(state.problem)
    if (state.following && mayAnswer && (!excerpt.complete || excerpt.hasLater)) await move(keepUp)
    const next = excerpt.size > size ? QUICKEST_POLL_MS : Math.min(SLOWEST_POLL_MS, pause * 2)
    if (element.value) timer = setTimeout(() => void poll(next), pause)
  }
  onMounted(() => poll(QUICKEST_POLL_MS))
  onUnmounted(() => clearTimeout(timer))

  function loadNearEdge(): void {
    const view = element.value
    if (!view || view.scrollTop === lastTop) return
    const isRising = view.scrollTop < lastTop
    noteScroll(view)
    if (state.following || waitingMoves > 0) return
    const isNear = (isRising ? view.scrollTop : distanceToFoot(view)) < 2 * view.clientHeight
    if (isNear && isRising && excerpt.hasEarlier) void move(() => excerpt.earlier())
    if (isNear && !isRising && (excerpt.hasLater || !excerpt.complete)) void move(() => excerpt.later())
  }
  useEventListener(element, 'scroll', loadNearEdge, { passive: true })
  useEventListener(element, ['pointerdown', 'keydown'], () => (isHandled = true), { capture: true })
  useEventListener(element, 'wheel', ({ deltaY }) => (isHandled ||= deltaY < 0), { passive: true })
  useResizeObserver(element, () => state.following && element.value?.scrollTo(0, element.value.scrollHeight))

  /** Scrolls by most of a screen, and loads what that needs. */
  function turnPage(direction: -1 | 1): Promise<void> {
    async function load(): Promise<void> {
      const view = element.value
      if (!view || (direction < 0 ? view.scrollTop : distanceToFoot(view)) > 2 * view.clientHeight) return
      await (direction < 0 ? excerpt.earlier() : excerpt.later())
    }
    return leave(load, (view) => view.scrollBy(0, direction * 0.9 * view.clientHeight))
  }

  return {
    state,
    follow,
    turnPage,
    stay: () => void (state.following = false),
    toStart: () =>
      leave(
        () => excerpt.toStart(),
        (view) => view.scrollTo(0, 0),
      ),
    toMatch: (match: ByteRange) => leave(() => excerpt.toMatch(match), centreMatch),
  }
}
