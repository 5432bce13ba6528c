import { createGlobalState } from '@vueuse/core'
import { computed } from 'vue'
import { now, useLive } from './lab'

/** Who sits at this window and where the controller is. It is asked for once, and shared by every screen. */
export const useStanding = createGlobalState(() => {
  const { data: status, problem: refusal } = useLive('lab.status', ['jobs', 'nodes', 'members', 'settings'])
  const { data: computer } = useLive('computer.status', ['computer'])
  const aheadMs = computed(() => (status.value?.station ? status.value.now - Date.now() : 0))
  return {
    /** A controller on another machine has a clock of its own. */
    labNow: computed(() => now.value + aheadMs.value),
    status,
    /** Why a controller that answers will not serve this window. */
    refusal,
    computer,
    remote: computed(() => computer.value?.remote ?? null),
    station: computed(() => status.value?.station ?? null),
    ownName: computed(() => status.value?.you.name ?? ''),
    isAdmin: computed(() => status.value?.you.admin ?? false),
    isOwner: computed(() => status.value?.you.isOwner ?? false),
  }
})
