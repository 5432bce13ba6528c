<script setup lang="ts">
import { computed } from 'vue'
import type { JobSummary } from '../../src-main/contract/job-views'
import { t } from '../app/i18n'

const { job } = defineProps<{ job: JobSummary }>()
const width = (tasks: number) => ({ width: `${(100 * tasks) / job.taskCount}%` })
const words = computed(() => {
  const { progress, succeededTasks, failedTasks, taskCount } = job
  if (progress) return `${Math.round(progress.percent)}% ${progress.message}`
  const done = t('jobs.tally', { done: succeededTasks.toLocaleString(), all: taskCount.toLocaleString() })
  return failedTasks > 0 ? `${done}, ${t('jobs.failedTasks', { count: failedTasks.toLocaleString() })}` : done
})
</script>

<template>
  <div v-if="job.progress || job.taskCount > 1" class="row">
    <span class="bar">
      <span v-if="job.progress" class="share-used" :style="{ width: `${job.progress.percent}%` }" />
      <template v-else>
        <span class="share-guaranteed" :style="width(job.succeededTasks)" />
        <span class="failed" :style="width(job.failedTasks)" />
      </template>
    </span>
    <small class="muted grow">{{ words }}</small>
  </div>
</template>

<style scoped>
.bar {
  flex: none;
  width: 70px;
}
.failed {
  background: var(--danger);
}
</style>
