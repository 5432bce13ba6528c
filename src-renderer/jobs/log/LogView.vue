<script setup lang="ts">
import { ArrowDown, ArrowDownToLine, ArrowUp, ArrowUpToLine } from '@lucide/vue'
import { computed, useTemplateRef } from 'vue'
import { notice } from '../../../src-main/model/notices'
import { formatBytes } from '../../../src-main/model/units'
import { say, t } from '../../app/i18n'
import ProblemNote from '../../parts/ProblemNote.vue'
import { useBrowsing } from './browsing'
import './log.css'
import { LogRow } from './LogRow'
import LogSearch from './LogSearch.vue'

/** It shows one log for its whole life, so give it a key that changes with `id`, `task` and `attempt`. */
const props = defineProps<{ id: number; task: number | string; attempt: number; unreachable: boolean }>()
const target = { id: props.id, task: props.task, attempt: props.attempt }
const { state, follow, stay, toStart, toMatch, turnPage } = useBrowsing(target, useTemplateRef('view'))

const place = computed(() => ({
  percent: state.following ? 100 : Math.floor((100 * state.offset) / state.size),
  size: formatBytes(state.size),
}))
const nothing = computed(() =>
  props.unreachable ? 'logs.away' : state.complete ? 'logs.empty' : 'logs.notYet',
)
</script>

<template>
  <section class="panel stack">
    <div class="row tools">
      <h2>{{ t('logs.title') }}</h2>
      <small class="muted grow">{{ state.partial ? t('logs.place', place) : '' }}</small>
      <slot />
      <button v-if="state.problem" @click="follow">{{ t('app.retry') }}</button>
      <LogSearch :target="target" :offset="state.offset" :show="toMatch" />
      <div class="moves">
        <button class="plain" :title="t('logs.start')" @click="toStart"><ArrowUpToLine /></button>
        <button class="plain" :title="t('logs.earlier')" @click="turnPage(-1)"><ArrowUp /></button>
        <button class="plain" :title="t('logs.later')" @click="turnPage(1)"><ArrowDown /></button>
        <button class="plain" :title="t('logs.end')" @click="follow"><ArrowDownToLine /></button>
      </div>
      <label class="choice">
        <input type="checkbox" :checked="state.following" @change="state.following ? stay() : follow()" />
        {{ t('logs.follow') }}
      </label>
    </div>
    <ProblemNote :problem="state.problem" />
    <div
      ref="view"
      class="log code"
      role="log"
      tabindex="0"
      :aria-label="t('logs.title')"
      :aria-live="state.following ? 'polite' : 'off'"
      @keydown.home.prevent="toStart"
      @keydown.end.prevent="follow"
    >
      <template v-for="row in state.rows" :key="row.key">
        <div v-if="row.gap" class="gap">{{ say(notice('logGap', { bytes: row.gap })) }}</div>
        <LogRow v-else :runs="row.withMatch ?? row.runs" :broken="row.broken ?? false" />
      </template>
      <span v-if="state.rows.length === 0 && !state.problem" class="muted">{{ t(nothing) }}</span>
    </div>
  </section>
</template>

<style scoped>
section {
  flex: 1;
  min-height: max(240px, 42vh);
}
.tools {
  flex-wrap: wrap;
}
.moves {
  display: flex;
  padding-inline: 6px;
  border-inline: 1px solid var(--line);
}
.choice {
  align-items: center;
}
</style>
