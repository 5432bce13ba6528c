<script setup lang="ts">
import { Coffee, WifiOff } from '@lucide/vue'
import { ref, watch } from 'vue'
import { RouterLink } from 'vue-router'
import type { LabStatus } from '../../src-main/contract/views'
import type { Settings } from '../../src-main/model/settings'
import ProblemNote from '../parts/ProblemNote.vue'
import { useAction } from './action'
import { say, t } from './i18n'
import { lab } from './lab'

/** There are `settings` only while the controller runs on this computer. */
const props = defineProps<{ status: LabStatus; settings?: Settings }>()
const action = useAction()
const choose = (keepAwake: Settings['keepAwake']) =>
  action.run(() => lab.call('settings.update', { keepAwake }))
const retry = () => action.run(() => lab.call('nodes.retry', {}))

// Every job waits for a moment, which is no reason to flash a banner.
const SETTLE_MS = 1500
const jobsAreWaiting = ref(false)
watch(
  () => props.status.waitingTasks > 0 && props.status.nodes > 0,
  (waiting, _, onCleanup) => {
    const timer = setTimeout(() => (jobsAreWaiting.value = waiting), waiting ? SETTLE_MS : 0)
    onCleanup(() => clearTimeout(timer))
  },
  { immediate: true },
)
</script>

<template>
  <div v-if="status.networkDown" class="banner warning" role="alert">
    <WifiOff />
    <span v-if="status.station" class="grow">{{
      t('station.networkDown', { node: status.station.node })
    }}</span>
    <span v-else class="grow">{{
      status.networkProblem ? say(status.networkProblem) : t('app.networkDown')
    }}</span>
    <button v-if="status.you.admin" @click="retry">{{ t('app.retry') }}</button>
  </div>
  <div v-else-if="jobsAreWaiting && settings?.keepAwake === 'ask'" class="banner wrap" role="status">
    <Coffee />
    <span class="grow offer">{{ t('app.keepAwakeOffer') }}</span>
    <button @click="choose('always')">{{ t('app.keepAwake') }}</button>
    <button @click="choose('never')">{{ t('app.letSleep') }}</button>
    <RouterLink to="/settings?move" class="button">{{ t('station.move.button') }}</RouterLink>
  </div>
  <ProblemNote :problem="action.problem" />
</template>

<style scoped>
.offer {
  min-width: 240px;
}
</style>
