import type { Progress } from '../contract/bridge'

/** Enough to hide a round trip. */
export const PARCELS_AHEAD = 4

export interface Watch {
  onProgress: (progress: Progress) => void
  signal?: AbortSignal
}

const PROGRESS_MS = 100

export function throttled(show: Watch['onProgress']): Watch['onProgress'] {
  let shownAt = 0
  return (progress) => {
    if (Date.now() - shownAt < PROGRESS_MS) return
    shownAt = Date.now()
    show(progress)
  }
}
