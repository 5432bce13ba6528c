import { weight } from '../../src-main/model/queues/config'
import { planOf, queue } from '../lab/virtual-lab'

export const QUEUE_COUNTS = [10, 1000]

/** `count` leaves, ten to a parent. */
export function planWith(count) {
  const leaves = () => Array.from({ length: 10 }, (_, index) => queue(`leaf${index}`, 10))
  return planOf(
    Array.from({ length: count / 10 }, (_, index) =>
      queue(`group${index}`, weight(1 + (index % 3)), { children: leaves() }),
    ),
  )
}

export const leafNumber = (index) => `group${Math.floor(index / 10)}.leaf${index % 10}`
