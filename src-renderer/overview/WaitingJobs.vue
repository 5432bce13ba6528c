<script setup lang="ts">
import { RouterLink } from 'vue-router'
import type { JobSummary } from '../../src-main/contract/job-views'
import { t } from '../app/i18n'
import JobsTable from '../jobs/JobsTable.vue'

defineProps<{ jobs: JobSummary[]; tasks: number; hasMore: boolean }>()
</script>

<template>
  <section class="panel stack">
    <div class="row">
      <h2 class="grow">{{ t('overview.waiting') }}</h2>
      <RouterLink v-if="hasMore" to="/jobs?show=waiting">{{ t('overview.allWaiting', tasks) }}</RouterLink>
    </div>
    <JobsTable v-if="jobs.length > 0" :jobs="jobs" />
    <p v-else class="muted">{{ t('overview.noneWaiting') }}</p>
  </section>
</template>
