<script setup lang="ts">
import { computed, ref, watch } from 'vue'
import type { TaskGrid } from '../../src-main/contract/job-views'
import { JOB_STATES, type JobState } from '../../src-main/model/job'
import { t } from '../app/i18n'
import { useLive } from '../app/lab'
import StateBadge from '../parts/StateBadge.vue'

const PAGE = 500
/** So that colour is not the only sign. */
const MARKS: Record<JobState, string> = {
  waiting: '',
  running: '▸',
  paused: '‖',
  unknown: '?',
  succeeded: '✓',
  failed: '✕',
  cancelled: '–',
}

const { id } = defineProps<{ id: number; selected: string }>()
defineEmits<{ select: [name: string] }>()
const only = ref<JobState>()
const from = ref(0)
watch(only, () => (from.value = 0))
const { data: grid } = useLive('jobs.grid', ['jobs', 'nodes'], () => ({
  id,
  state: only.value,
  from: from.value,
  limit: PAGE,
}))

const total = computed(() =>
  Object.entries(grid.value?.counts ?? {}).reduce(
    (sum, [state, tasks]) => sum + ((only.value ?? state) === state ? tasks : 0),
    0,
  ),
)
/** A sweep's tasks go under their stage's name, and lone tasks side by side. */
const groups = computed(() => {
  const found: { stage: string; tasks: TaskGrid['tasks'] }[] = []
  for (const task of grid.value?.tasks ?? []) {
    const stage = task.name.slice(0, Math.max(0, task.name.indexOf('/')))
    if (found.at(-1)?.stage !== stage) found.push({ stage, tasks: [] })
    found.at(-1)?.tasks.push(task)
  }
  return found
})
</script>

<template>
  <section v-if="grid" class="panel stack" :aria-label="t('terms.tasks')">
    <div class="row wrap">
      <h2>{{ t('terms.tasks') }}</h2>
      <template v-for="state in JOB_STATES" :key="state">
        <button
          v-if="grid.counts[state] > 0 || only === state"
          class="plain"
          :aria-pressed="only === state"
          @click="only = only === state ? undefined : state"
        >
          <StateBadge :state="state" />{{ grid.counts[state].toLocaleString() }}
        </button>
      </template>
      <span class="grow" />
      <template v-if="total > PAGE || from > 0">
        <span class="muted">{{
          t('jobs.taskRange', {
            from: (from + 1).toLocaleString(),
            to: Math.min(total, from + PAGE).toLocaleString(),
            total: total.toLocaleString(),
          })
        }}</span>
        <input
          v-model.number="from"
          type="range"
          :max="total - 1"
          :step="PAGE"
          :aria-label="t('jobs.taskPage')"
        />
      </template>
      <slot />
    </div>
    <div class="groups">
      <div v-for="({ stage, tasks }, number) in groups" :key="number" class="cells">
        <strong v-if="stage">{{ stage }}</strong>
        <button
          v-for="{ name, state } in tasks"
          :key="name"
          :class="state"
          :aria-label="t('jobs.taskIn', { name, state: t(`states.${state}`) })"
          :aria-current="name === selected"
          @click="$emit('select', name)"
        >
          {{ MARKS[state] }} {{ name.slice(name.indexOf('/') + 1) }}
        </button>
      </div>
    </div>
  </section>
</template>

<style scoped>
.groups {
  display: flex;
  flex-direction: column;
  gap: 8px;
  max-height: 200px;
  padding: 3px;
  overflow: auto;
}
.cells {
  display: flex;
  flex-wrap: wrap;
  align-items: center;
  gap: 4px;
}
strong {
  padding-right: 4px;
}
.cells button {
  --tone: var(--muted);
  min-width: 44px;
  padding: 1px 5px;
  border-color: color-mix(in srgb, var(--tone) 45%, transparent);
  border-radius: 4px;
  background: color-mix(in srgb, var(--tone) 16%, var(--panel));
  font-size: 12px;
}
.cells .waiting {
  background: none;
}
.cells .running {
  --tone: var(--accent);
}
.cells :is(.paused, .unknown) {
  --tone: var(--warning);
}
.cells .succeeded {
  --tone: var(--good);
}
.cells .failed {
  --tone: var(--danger);
}
.cells [aria-current='true'] {
  box-shadow: 0 0 0 2px var(--text);
}
</style>
