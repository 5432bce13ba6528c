<script setup lang="ts">
import { computed, reactive, ref, watch } from 'vue'
import { RouterLink, useRoute, useRouter } from 'vue-router'
import { JOB_STATES } from '../../src-main/model/job'
import { optional, useAction } from '../app/action'
import { t } from '../app/i18n'
import { lab, useLive } from '../app/lab'
import ProblemNote from '../parts/ProblemNote.vue'
import BulkBar from './BulkBar.vue'
import JobFilters from './JobFilters.vue'
import JobsTable from './JobsTable.vue'
import { useManages } from './rights'

const PAGE = 50
const MOST_SELECTED = 10_000
const route = useRoute()
const router = useRouter()
const manages = useManages()
const selecting = useAction()
const shown = computed(() => JOB_STATES.find((state) => state === route.query.show))
const inAddress = (key: string) => String(route.query[key] ?? '')
const typed = reactive({
  text: inAddress('text'),
  member: inAddress('member'),
  queue: inAddress('queue'),
  node: inAddress('node'),
  files: inAddress('files'),
})
const asked = computed(() => ({
  ...{
    text: optional(typed.text),
    member: optional(typed.member),
    queue: optional(typed.queue),
    node: optional(typed.node),
  },
  files: typed.files ? ('uncollected' as const) : undefined,
}))
const filter = computed(() => ({ ...asked.value, states: shown.value && [shown.value] }))
const isFiltered = computed(() => Object.values(filter.value).some(Boolean))

/** For each page after the first, the id that it starts below. */
const pageStarts = ref<number[]>([])
const selected = ref<number[]>([])
// Kept in the address, so that coming back from a job finds the same list.
const show = (state: string | undefined) => router.replace({ query: { ...asked.value, show: state } })
watch(asked, () => show(shown.value))
watch(
  () => JSON.stringify(filter.value),
  () => ([pageStarts.value, selected.value] = [[], []]),
)

const { data } = useLive('jobs.list', ['jobs', 'nodes', 'queues'], () => ({
  ...filter.value,
  before: pageStarts.value.at(-1),
  limit: PAGE + 1,
}))
const jobs = computed(() => data.value?.slice(0, PAGE))
const nextStart = computed(() => (data.value?.[PAGE] ? jobs.value?.at(-1)?.id : undefined))

async function selectAll(): Promise<void> {
  const all = await lab.call('jobs.list', { ...filter.value, limit: MOST_SELECTED })
  selected.value = all.filter(manages).map(({ id }) => id)
}
</script>

<template>
  <div class="row">
    <h1 class="grow">{{ t('jobs.title') }}</h1>
    <button
      v-for="state in [undefined, ...JOB_STATES]"
      :key="state ?? ''"
      class="plain"
      :aria-pressed="shown === state"
      @click="show(state)"
    >
      {{ state ? t(`states.${state}`) : t('jobs.all') }}
    </button>
  </div>
  <JobFilters v-if="jobs?.length || isFiltered || typed.text" :model-value="typed" />
  <BulkBar v-if="selected.length > 0" :ids="selected">
    <button v-if="nextStart || pageStarts.length > 0" class="plain" @click="selecting.run(selectAll)">
      {{ t('jobs.selectAll') }}
    </button>
  </BulkBar>
  <ProblemNote :problem="selecting.problem" />
  <div v-if="jobs?.length" class="panel">
    <JobsTable v-model:selected="selected" :jobs="jobs" :is-selectable="manages" />
  </div>
  <div v-else-if="jobs" class="panel stack empty">
    <p class="muted">{{ t(isFiltered ? 'jobs.noneMatch' : 'jobs.none') }}</p>
    <RouterLink v-if="!isFiltered" to="/submit" class="button primary">{{
      t('overview.firstJob')
    }}</RouterLink>
  </div>
  <div v-if="pageStarts.length > 0 || nextStart" class="row">
    <button :disabled="pageStarts.length === 0" @click="pageStarts.pop()">{{ t('jobs.newer') }}</button>
    <button :disabled="!nextStart" @click="nextStart && pageStarts.push(nextStart)">
      {{ t('jobs.older') }}
    </button>
  </div>
</template>
