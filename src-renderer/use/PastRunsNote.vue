<script setup lang="ts">
import { Lightbulb } from '@lucide/vue'
import { refDebounced } from '@vueuse/core'
import { computed } from 'vue'
import {
  exactDuration,
  exactMemory,
  formatAmount,
  formatCpus,
  formatDuration,
  formatMemory,
} from '../../src-main/model/units'
import { optional } from '../app/action'
import { t } from '../app/i18n'
import { useLive } from '../app/lab'
import { draft } from '../submit/draft'

const TYPING_PAUSE_MS = 150

const typed = computed(() => ({ command: draft.value.command, workdir: optional(draft.value.workdir) }))
const settled = refDebounced(typed, TYPING_PAUSE_MS)
const { data: past, problem } = useLive('use.pastRuns', ['use'], () => settled.value)

const words = computed(() => {
  if (!past.value || problem.value) return undefined
  const { runs, use, longestSeconds, suggestion } = past.value
  const figures = {
    count: runs,
    cpu: formatAmount('cpuMilli', use.cpuMilli?.average ?? 0),
    memory: formatMemory(use.memoryMiB?.peak ?? 0),
    time: formatDuration(longestSeconds),
  }
  const gpuPeak = use.gpuMemoryMiB?.peak
  const used = [
    t('use.pastRuns', figures, runs),
    gpuPeak && t('use.pastGpuMemory', { memory: formatMemory(gpuPeak) }),
  ]
  const request = [
    formatAmount('cpuMilli', suggestion.cpuMilli),
    formatMemory(suggestion.memoryMiB),
    suggestion.gpuMemoryMiB && t('use.gpuMemory', { memory: formatMemory(suggestion.gpuMemoryMiB) }),
    formatDuration(suggestion.timeLimitSeconds),
  ]
  return { used: used.filter(Boolean).join(' '), request: request.filter(Boolean).join(' · ') }
})

function take(): void {
  if (!past.value) return
  const { cpuMilli, memoryMiB, gpuMemoryMiB, timeLimitSeconds } = past.value.suggestion
  draft.value.cpus = formatCpus(cpuMilli)
  draft.value.memory = exactMemory(memoryMiB)
  draft.value.time = exactDuration(timeLimitSeconds)
  // Several cards cannot be a share of one.
  if (gpuMemoryMiB && Number(draft.value.gpus) <= 1)
    Object.assign(draft.value, { gpus: '', gpuMemory: exactMemory(gpuMemoryMiB) })
}
</script>

<template>
  <div v-if="words" class="banner" role="note">
    <Lightbulb />
    <div class="grow">
      <p>{{ words.used }}</p>
      <strong>{{ t('use.suggestion', { request: words.request }) }}</strong>
    </div>
    <button type="button" @click="take">{{ t('use.take') }}</button>
  </div>
</template>
