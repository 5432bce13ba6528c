import { computed, shallowRef, type ComputedRef } from 'vue'
import { Arrivals } from '../../src-main/contract/arrivals'
import { lab } from '../app/lab'

const changes = shallowRef(0)
let arrivals: Arrivals | undefined

/** There is one for the window, so machines go on being added while another screen is shown. */
export function useArrivals(): {
  arrivals: Arrivals
  shown: ComputedRef<Pick<Arrivals, 'all' | 'asking' | 'isBusy'> & { change: number }>
} {
  const current = (arrivals ??= new Arrivals(lab, () => changes.value++))
  const shown = computed(() => {
    const { all, asking, isBusy } = current
    return { change: changes.value, all, asking, isBusy }
  })
  return { arrivals: current, shown }
}

/** For a list that is still being typed. Pressing the button says what is wrong with it. */
export function targetsOrNone(read: () => string[]): string[] {
  try {
    return read()
  } catch {
    return []
  }
}
