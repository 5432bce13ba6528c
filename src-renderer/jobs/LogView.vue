<script setup lang="ts">
import { nextTick, onMounted, onUnmounted, ref, useTemplateRef } from 'vue'
import { followLog } from '../../src-main/contract/follow-log'
import type { LogChunk } from '../../src-main/contract/views'
import { notice } from '../../src-main/model/notices'
import { useAction } from '../app/action'
import { say, t } from '../app/i18n'
import { lab } from '../app/lab'
import ProblemNote from '../parts/ProblemNote.vue'
import { KEPT_CHARACTERS, LogText } from './log-text'

const { id, attempt } = defineProps<{ id: number; attempt: number; unreachable: boolean }>()
const view = useTemplateRef('view')
const action = useAction()
const text = ref('')
const partial = ref(false)
let open = true
onUnmounted(() => (open = false))

async function show(log: LogText, chunk: LogChunk): Promise<void> {
  const element = view.value
  const atEnd = element && element.scrollHeight - element.scrollTop - element.clientHeight < 24
  if (chunk.skipped > 0)
    log.append(new TextEncoder().encode(`\n${say(notice('logGap', { bytes: chunk.skipped }))}\n`))
  log.append(Uint8Array.from(atob(chunk.data), (character) => character.charCodeAt(0)))
  text.value = log.toString()
  partial.value ||= log.trimmed
  await nextTick()
  if (atEnd) element.scrollTop = element.scrollHeight
}

/** Returns false if the log has run so far ahead that it is better to start again from its end. */
async function followFromEnd(): Promise<boolean> {
  let log: LogText | undefined
  for await (const chunk of followLog(lab, { id, attempt, offset: -KEPT_CHARACTERS }, true)) {
    if (!open) break
    if (!chunk.data) continue
    if (chunk.size - chunk.nextOffset > KEPT_CHARACTERS) return false
    if (!log) partial.value = chunk.offset > 0
    await show((log ??= new LogText()), chunk)
  }
  return true
}

async function follow(): Promise<void> {
  while (!(await followFromEnd()));
}
onMounted(() => action.run(follow))
</script>

<template>
  <section class="panel stack">
    <div class="row">
      <h2 class="grow">{{ t('jobs.log') }}</h2>
      <small v-if="partial" class="muted">{{ t('jobs.logPartial', { id }) }}</small>
      <slot />
      <button v-if="action.problem" @click="action.run(follow)">{{ t('app.retry') }}</button>
    </div>
    <ProblemNote :problem="action.problem" />
    <pre
      ref="view"
      class="code"
      role="log"
      tabindex="0"
      :aria-label="
        t('jobs.log')
      ">{{ text }}<span v-if="!text && !action.problem" class="muted">{{ t(unreachable ? 'jobs.logAway' : action.busy ? 'jobs.logNotYet' : 'jobs.logEmpty') }}</span></pre>
  </section>
</template>

<style scoped>
section {
  flex: 1;
  min-height: max(240px, 42vh);
}
pre {
  flex: 1 1 0;
  overflow: auto;
  padding: 10px;
  border-radius: 6px;
  background: var(--page);
  white-space: pre-wrap;
  overflow-wrap: anywhere;
}
</style>
