import { inject, type InjectionKey, type Ref } from 'vue'
import type { MemberView, QueueView } from '../../src-main/contract/views'
import { known } from '../../src-main/model/known'
import { formatPercentage } from '../../src-main/model/units'
import type { Editor } from './editor'

export interface QueuesContext extends Editor {
  /** What each queue in force holds, by path. */
  live: Readonly<Ref<Map<string, QueueView>>>
  members: Readonly<Ref<MemberView[]>>
  groups: Readonly<Ref<string[]>>
}

export const QUEUES: InjectionKey<QueuesContext> = Symbol('queues')
export const useQueues = (): QueuesContext => known(inject(QUEUES))
export const formatPercent = (fraction: number): string => formatPercentage(fraction * 100)
