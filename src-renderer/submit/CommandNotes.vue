<script setup lang="ts">
import { FileCode } from '@lucide/vue'
import { computedAsync, refDebounced } from '@vueuse/core'
import { computed } from 'vue'
import { adviceOn } from '../../src-main/contract/advice'
import { withSlurmLines } from '../../src-main/contract/describing'
import { problemOf } from '../../src-main/model/notices'
import { t } from '../app/i18n'
import { lab } from '../app/lab'
import NoticeList from '../parts/NoticeList.vue'
import { describedBy, draft, draftOf } from './draft'

const TYPING_PAUSE_MS = 200
const TERMS = {
  ...{
    name: 'name',
    cpus: 'cpus',
    memory: 'memory',
    gpus: 'gpus',
    gpuModel: 'gpuModel',
    time: 'timeLimit',
    array: 'indexes',
  },
  ...{ atOnce: 'atOnce', queue: 'queue', workdir: 'workdir', node: 'node', exclude: 'exclude' },
} as const

const shell = refDebounced(
  computed(() => draft.value.command),
  TYPING_PAUSE_MS,
)
const read = computedAsync(() =>
  withSlurmLines(lab, { command: { shell: shell.value } }).catch((error: unknown) => ({
    job: {},
    notices: [problemOf(error)],
  })),
)
const advice = computed(() => {
  try {
    return adviceOn(describedBy(draft.value))
  } catch {
    // What does not parse yet is refused at its field.
    return []
  }
})
const understood = computed(() => {
  const typed = draftOf(read.value?.job ?? {})
  return (Object.keys(TERMS) as (keyof typeof TERMS)[])
    .filter((key) => typed[key])
    .map((key) => `${t(`terms.${TERMS[key]}`)} ${typed[key]}`)
})
</script>

<template>
  <div v-if="understood.length > 0" class="banner" role="note">
    <FileCode /><span class="grow">{{ t('submit.slurmLines', { list: understood.join(' · ') }) }}</span>
  </div>
  <NoticeList :notices="[...(read?.notices ?? []), ...advice]" />
</template>
