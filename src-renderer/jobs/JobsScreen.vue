<script setup lang="ts">
import { computed, ref } from 'vue'
import { RouterLink, useRoute, useRouter } from 'vue-router'
import { JOB_STATES } from '../../src-main/model/job'
import { t } from '../app/i18n'
import { useLive } from '../app/lab'
import JobsTable from './JobsTable.vue'

const PAGE = 50
const route = useRoute()
const router = useRouter()
const shown = computed(() => JOB_STATES.find((state) => state === route.query.show))
/** For each page after the first, the id that it starts below. */
const pageStarts = ref<number[]>([])

const { data } = useLive('jobs.list', ['jobs', 'nodes', 'queues'], () => ({
  states: shown.value && [shown.value],
  before: pageStarts.value.at(-1),
  limit: PAGE + 1,
}))
const jobs = computed(() => data.value?.slice(0, PAGE))
const nextStart = computed(() => (data.value?.[PAGE] ? jobs.value?.at(-1)?.id : undefined))

async function show(state: string | undefined): Promise<void> {
  pageStarts.value = []
  await router.replace({ query: { show: state } })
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
  <div v-if="jobs?.length" class="panel"><JobsTable :jobs="jobs" /></div>
  <div v-else-if="jobs" class="panel stack empty">
    <p class="muted">{{ t(shown ? 'jobs.noneMatch' : 'jobs.none') }}</p>
    <RouterLink v-if="!shown" to="/submit" class="button primary">{{ t('overview.firstJob') }}</RouterLink>
  </div>
  <div v-if="pageStarts.length > 0 || nextStart" class="row">
    <button :disabled="pageStarts.length === 0" @click="pageStarts.pop()">{{ t('jobs.newer') }}</button>
    <button :disabled="!nextStart" @click="nextStart && pageStarts.push(nextStart)">
      {{ t('jobs.older') }}
    </button>
  </div>
</template>
