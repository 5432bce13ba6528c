<script setup lang="ts">
import { Coffee, WifiOff } from '@lucide/vue'
import { ref, watch } from 'vue'
import type { LabStatus } from '../../src-main/contract/views'
import type { Settings } from '../../src-main/model/settings'
import { say, t } from './i18n'
import { lab } from './lab'

const props = defineProps<{ status: LabStatus; settings: Settings }>()
const choose = (keepAwake: Settings['keepAwake']) => lab.call('settings.update', { keepAwake })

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
    <span class="grow">{{ status.networkProblem ? say(status.networkProblem) : t('app.networkDown') }}</span>
    <button @click="lab.call('nodes.retry', {})">{{ t('app.retry') }}</button>
  </div>
  <div v-else-if="jobsAreWaiting && settings.keepAwake === 'ask'" class="banner" role="status">
    <Coffee />
    <span class="grow">{{ t('app.keepAwakeOffer') }}</span>
    <button @click="choose('always')">{{ t('app.keepAwake') }}</button>
    <button @click="choose('never')">{{ t('app.letSleep') }}</button>
  </div>
</template>
