<script setup lang="ts">
import { FolderOpen } from '@lucide/vue'
import { watchDebounced } from '@vueuse/core'
import { computed, shallowRef } from 'vue'
import type { FolderSummary } from '../../src-main/contract/bridge'
import { problemOf, type Problem } from '../../src-main/model/notices'
import { formatBytes } from '../../src-main/model/units'
import { useAction } from '../app/action'
import { say, t } from '../app/i18n'
import { local, useTransfer } from '../app/local'
import TextField from '../parts/TextField.vue'
import { draft } from './draft'

const TYPING_PAUSE_MS = 300
const surveying = useTransfer()
const choosing = useAction()
const found = shallowRef<{ path: string; summary?: FolderSummary; problem?: Problem }>()
const path = computed(() => draft.value.folder.trim())
const keepsSnapshot = computed(() => path.value === draft.value.editing?.upload?.folder)
const current = computed(() => (found.value?.path === path.value ? found.value : undefined))

async function measure(): Promise<void> {
  const asked = path.value
  if (!asked || keepsSnapshot.value) return surveying.stop()
  const answer = await surveying.run('survey', asked).then(
    (summary) => ({ summary }),
    (error: unknown) => ({ problem: problemOf(error) }),
  )
  if (!surveying.progress) found.value = { path: asked, ...answer }
}
watchDebounced([path, keepsSnapshot], measure, { debounce: TYPING_PAUSE_MS, immediate: true })

const hint = computed(() => {
  if (!path.value) return choosing.problem ? say(choosing.problem) : t('submit.attachHint')
  if (keepsSnapshot.value) return t('submit.keepsSnapshot')
  const { summary, problem } = current.value ?? {}
  if (!summary) return problem ? say(problem) : t('submit.measuring')
  const { files, bytes, ignored, largest, outwardLinks } = summary
  return [
    t('submit.willSend', { files: files.toLocaleString(), size: formatBytes(bytes) }, files),
    ignored.count > 0 &&
      t(
        'submit.ignored',
        { list: ignored.first.join(', '), more: ignored.count - ignored.first.length },
        ignored.count > ignored.first.length ? 2 : 1,
      ),
    files > 1 &&
      largest.length > 0 &&
      t('submit.largest', {
        list: largest
          .slice(0, 3)
          .map((part) => `${part.path} (${formatBytes(part.bytes)})`)
          .join(', '),
      }),
    outwardLinks.length > 0 && t('submit.outwardLinks', { list: outwardLinks.join(', ') }),
  ]
    .filter(Boolean)
    .join(' ')
})

const choose = () =>
  choosing.run(async () => (draft.value.folder = (await local('chooseFolder')) ?? draft.value.folder))
</script>

<template>
  <TextField v-model="draft.folder" name="folder" :label="t('terms.attached')" :hint="hint">
    <button v-if="keepsSnapshot && draft.editing" type="button" @click="draft.editing.upload = undefined">
      {{ t('submit.newSnapshot') }}
    </button>
    <button type="button" @click="choose"><FolderOpen />{{ t('submit.choose') }}</button>
  </TextField>
</template>
