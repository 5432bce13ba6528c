import { useIntersectionObserver } from '@vueuse/core'
import { computed, ref, watch, type ComputedRef, type ShallowRef } from 'vue'

/** More than a screenful, so that the end is out of sight after each step. */
const STEP = 24

/** The start of a long list, which grows whenever `end`, an element after it, scrolls into view. */
export function useGradually<Item>(
  items: () => Item[] | undefined,
  end: Readonly<ShallowRef<HTMLElement | null>>,
): ComputedRef<Item[]> {
  const count = ref(STEP)
  const { pause, resume } = useIntersectionObserver(
    end,
    (entries) => {
      if (entries.at(-1)?.isIntersecting && count.value < (items()?.length ?? 0)) count.value += STEP
    },
    { root: document.querySelector('main'), rootMargin: '100px' },
  )
  // An observer reports only changes, and on a large screen the end may still be in view.
  watch([count, () => items()?.length], () => (pause(), resume()), { flush: 'post' })
  return computed(() => items()?.slice(0, count.value) ?? [])
}
