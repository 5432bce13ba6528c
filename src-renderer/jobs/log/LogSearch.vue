<script setup lang="ts">
import { ChevronDown, ChevronUp, X } from '@lucide/vue'
import { useEventListener } from '@vueuse/core'
import { nextTick, onUnmounted, ref, useTemplateRef, watch } from 'vue'
import { LOG_END } from '../../../src-main/contract/log-pages'
import type { LogTarget } from '../../../src-main/contract/logs'
import { LONGEST_SEARCH_TEXT } from '../../../src-main/model/log/search'
import { searchLog } from '../../../src-main/contract/search-log'
import type { ByteRange } from '../../../src-main/model/log/terminal'
import { problemOf } from '../../../src-main/model/notices'
import { say, t } from '../../app/i18n'
import { lab } from '../../app/lab'

/** A search starts at `offset`, unless the last match is still in view. */
const props = defineProps<{ target: LogTarget; offset: number; show: (match: ByteRange) => Promise<void> }>()
const input = useTemplateRef('input')
const text = ref('')
const status = ref('')
const busy = ref(false)
let last: { match: ByteRange; offset: number } | undefined
let turn = 0

function stop(): void {
  turn++
  busy.value = false
  status.value = ''
}
watch(text, () => (stop(), (last = undefined)))
onUnmounted(stop)

/** Searches to one end of the log, and then from the other end back to where it began. */
async function nextMatch(backwards: boolean, isWanted: () => boolean) {
  const match = last?.offset === props.offset ? last.match : undefined
  const origin = match ? (backwards ? match.from : match.to) : props.offset
  for (const wrapped of [false, true]) {
    const offset = wrapped ? (backwards ? LOG_END : 0) : origin
    for await (const slice of searchLog(lab, { ...props.target, text: text.value, offset, backwards })) {
      const [from] = slice.offsets
      if (!isWanted()) return undefined
      if (from !== undefined) return { from, wrapped }
      if (slice.nextOffset === null) break
      const done =
        (backwards ? origin - slice.nextOffset : slice.nextOffset - origin) + (wrapped ? slice.size : 0)
      if (done > slice.size) break
      status.value = t('logs.searching', { percent: Math.floor((100 * done) / slice.size) })
    }
  }
  return undefined
}

async function find(backwards: boolean): Promise<void> {
  if (!text.value || busy.value) return
  const mine = ++turn
  const isWanted = () => mine === turn
  busy.value = true
  try {
    const found = await nextMatch(backwards, isWanted)
    if (!isWanted()) return
    status.value = !found
      ? t('logs.none')
      : found.wrapped
        ? t(backwards ? 'logs.wrappedBack' : 'logs.wrapped')
        : ''
    if (!found) return
    const match = { from: found.from, to: found.from + new TextEncoder().encode(text.value).length }
    await props.show(match)
    await nextTick()
    if (isWanted()) last = { match, offset: props.offset }
  } catch (error) {
    if (isWanted()) status.value = say(problemOf(error))
  } finally {
    if (isWanted()) busy.value = false
  }
}

useEventListener('keydown', (event) => {
  if (!(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== 'f') return
  event.preventDefault()
  input.value?.focus()
  input.value?.select()
})

function onEnter(event: KeyboardEvent): void {
  // With an input method, as for Chinese, Enter first confirms the characters.
  if (!event.isComposing) void find(event.shiftKey)
}
</script>

<template>
  <div class="search" role="search" :aria-busy="busy">
    <small class="muted" aria-live="polite">{{ status }}</small>
    <button v-if="busy && status" class="plain" :title="t('logs.stop')" @click="stop"><X /></button>
    <input
      ref="input"
      v-model="text"
      type="search"
      :maxlength="LONGEST_SEARCH_TEXT"
      :placeholder="t('logs.search')"
      :aria-label="t('logs.search')"
      @keydown.enter="onEnter"
    />
    <button class="plain" :title="t('logs.previous')" :disabled="!text" @click="find(true)">
      <ChevronUp />
    </button>
    <button class="plain" :title="t('logs.next')" :disabled="!text" @click="find(false)">
      <ChevronDown />
    </button>
  </div>
</template>

<style scoped>
.search {
  display: flex;
  align-items: center;
  gap: 2px;
}
small {
  margin-right: 6px;
}
input {
  width: 180px;
}
</style>
