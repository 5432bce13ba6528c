<script setup lang="ts">
import { RouterLink } from 'vue-router'
import { t } from '../app/i18n'
import { useLive } from '../app/lab'
import JobsTable from '../jobs/JobsTable.vue'

defineProps<{ tasks: number }>()
const SHOWN = 5
const { data: jobs } = useLive('jobs.list', ['jobs', 'nodes', 'queues'], () => ({
  states: ['waiting' as const],
  limit: SHOWN,
}))
</script>

<template>
  <section class="panel stack">
    <div class="row">
      <h2 class="grow">{{ t('overview.waiting') }}</h2>
      <RouterLink v-if="tasks > SHOWN" to="/jobs?show=waiting">{{
        t('overview.allWaiting', tasks)
      }}</RouterLink>
    </div>
    <JobsTable v-if="jobs?.length" :jobs="jobs" />
    <p v-else class="muted">{{ t('overview.noneWaiting') }}</p>
  </section>
</template>
