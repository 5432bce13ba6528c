<script setup lang="ts">
import { CircleArrowUp } from '@lucide/vue'
import { computed, ref } from 'vue'
import { optional } from '../app/action'
import { t } from '../app/i18n'
import { lab } from '../app/lab'
import { useStanding } from '../app/standing'
import ConfirmDialog from '../parts/ConfirmDialog.vue'
import RuntimeField from './RuntimeField.vue'
import WorkNote from './WorkNote.vue'

const { computer, remote } = useStanding()
const isAsking = ref(false)
const runtime = ref('')
const offer = computed(() => {
  const { station, problem } = remote.value ?? {}
  if (!station?.upgrade || problem || computer.value?.work) return undefined
  const { from, to } = station.upgrade
  return t(`station.upgrade.${from === to ? 'newerBuild' : 'newerVersion'}`, { node: station.node, from, to })
})
</script>

<template>
  <WorkNote />
  <div v-if="offer" class="banner" role="status">
    <CircleArrowUp /><span class="grow">{{ offer }}</span>
    <button @click="isAsking = true">{{ t('station.upgrade.button') }}</button>
  </div>
  <ConfirmDialog
    v-if="isAsking"
    :title="t('station.upgrade.question')"
    :confirm="t('station.upgrade.confirm')"
    :work="() => lab.call('computer.upgrade', { runtime: optional(runtime) })"
    @close="isAsking = false"
  >
    <p>{{ t('station.upgrade.lead') }}</p>
    <details>
      <summary>{{ t('station.upgrade.more') }}</summary>
      <RuntimeField v-model="runtime" />
    </details>
    <WorkNote />
  </ConfirmDialog>
</template>
