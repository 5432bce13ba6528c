const rowsOf = (view: HTMLElement) => [...view.children] as HTMLElement[]

export const distanceToFoot = (view: HTMLElement): number =>
  view.scrollHeight - view.scrollTop - view.clientHeight

export const firstVisibleIndex = (view: HTMLElement): number =>
  rowsOf(view).findIndex((row) => row.offsetTop + row.offsetHeight > view.scrollTop)

/**
 * Call it before rows come and go, and its result afterwards, to keep what is being read where it is.
 * The browser's own anchoring stops at the very top, which is just where earlier rows are added.
 */
export function holdPlace(view: HTMLElement): () => void {
  // The first row may grow at its front, so the one after it is a steadier anchor.
  const row = rowsOf(view)[Math.max(firstVisibleIndex(view), Math.min(1, view.children.length - 1))]
  const distance = row ? row.offsetTop - view.scrollTop : 0
  return () => {
    if (row?.isConnected) view.scrollTop = row.offsetTop - distance
  }
}

/** Unlike `scrollIntoView`, this leaves the page around the log alone. */
export function centreMatch(view: HTMLElement): void {
  const match = view.querySelector('mark')
  if (match) view.scrollTop = match.offsetTop - view.clientHeight / 2
}
