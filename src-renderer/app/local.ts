import { onScopeDispose, shallowReactive } from 'vue'
import { resultOf } from '../../src-main/contract/api'
import type { Local, Progress } from '../../src-main/contract/bridge'

type Answer<Name extends keyof Local> = Awaited<ReturnType<Local[Name]>>
type Long = 'survey' | 'upload' | 'download'

/** Has the main process do something on this computer. */
export async function local<Name extends keyof Local>(
  name: Name,
  ...args: Parameters<Local[Name]>
): Promise<Answer<Name>> {
  return resultOf(await window.labyard.local(name, JSON.parse(JSON.stringify(args)))) as Answer<Name>
}

export interface Transfer {
  /** Set while one is under way. */
  progress: Progress | undefined
  run<Name extends Long>(name: Name, what: Parameters<Local[Name]>[1]): Promise<Answer<Name>>
  stop(): void
}

/** One long piece of work at a time. Starting another stops the last. */
export function useTransfer(): Transfer {
  let current = ''
  const transfer: Transfer = shallowReactive({
    progress: undefined,
    async run<Name extends Long>(name: Name, what: Parameters<Local[Name]>[1]): Promise<Answer<Name>> {
      transfer.stop()
      const ticket = (current = crypto.randomUUID())
      transfer.progress = { done: 0, total: 0 }
      try {
        return await local(name, ...([ticket, what] as Parameters<Local[Name]>))
      } finally {
        if (current === ticket) transfer.progress = undefined
      }
    },
    stop: () => void (transfer.progress && local('stop', current)),
  })
  onScopeDispose(
    window.labyard.onProgress(
      (ticket, progress) => ticket === current && transfer.progress && (transfer.progress = progress),
    ),
  )
  onScopeDispose(() => transfer.stop())
  return transfer
}
