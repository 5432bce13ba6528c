<script setup lang="ts">
import { computed } from 'vue'
import { RouterLink } from 'vue-router'
import type { JobSummary } from '../../src-main/contract/job-views'
import { formatResources } from '../../src-main/model/units'
import { formatMoment, say, t } from '../app/i18n'
import ElapsedTime from '../parts/ElapsedTime.vue'
import StateBadge from '../parts/StateBadge.vue'
import TableHead from '../parts/TableHead.vue'
import WarningNote from '../parts/WarningNote.vue'
import JobProgress from './JobProgress.vue'

const { jobs, isSelectable } = defineProps<{
  jobs: JobSummary[]
  isSelectable?: (job: JobSummary) => boolean
}>()
const selected = defineModel<number[]>('selected')
const selectable = computed(() => jobs.filter((job) => isSelectable?.(job)).map(({ id }) => id))
const isPageSelected = computed({
  get: () => selectable.value.length > 0 && selectable.value.every((id) => selected.value?.includes(id)),
  set: (all) => (selected.value = all ? [...new Set([...(selected.value ?? []), ...selectable.value])] : []),
})
const COLUMNS = ['id', 'job', 'state', 'member', 'queue', 'node', 'request', 'submitted', 'ranFor']
</script>

<template>
  <table>
    <TableHead :terms="COLUMNS"
      ><th v-if="selected">
        <input
          v-model="isPageSelected"
          type="checkbox"
          :disabled="selectable.length === 0"
          :aria-label="t('jobs.selectPage')"
        /></th
    ></TableHead>
    <tbody>
      <tr v-for="job in jobs" :key="job.id">
        <td v-if="selected">
          <input
            v-if="selectable.includes(job.id)"
            v-model="selected"
            type="checkbox"
            :value="job.id"
            :aria-label="t('jobs.select', { id: job.id })"
          />
        </td>
        <td class="muted">{{ job.id }}</td>
        <td class="wide">
          <RouterLink :to="`/jobs/${job.id}`" class="clip" :title="job.name">{{
            job.name || t('jobs.numbered', { id: job.id })
          }}</RouterLink>
          <JobProgress :job="job" />
          <small v-if="job.waiting" class="muted">{{ say(job.waiting) }}</small>
          <small v-else-if="job.cancelRequested && !job.endedAt" class="muted">{{
            t('jobs.cancelling')
          }}</small>
          <WarningNote v-else-if="job.warning" :warning="job.warning" />
          <small v-else-if="job.ending" class="muted">{{ say(job.ending) }}</small>
        </td>
        <td><StateBadge :state="job.state" /></td>
        <td class="short clip">{{ job.member }}</td>
        <td class="short clip" :title="job.queue">{{ job.queue.replace(/^root\./, '') }}</td>
        <td class="short clip">{{ job.nodes.join(', ') }}</td>
        <td>{{ formatResources(job.request, job.gpuMemoryMiB) }}</td>
        <td>{{ formatMoment(job.submittedAt) }}</td>
        <td><ElapsedTime :from="job.startedAt" :to="job.endedAt" /></td>
      </tr>
    </tbody>
  </table>
</template>

<style scoped>
a {
  display: block;
}
input {
  margin: 2px 0 0;
}
.wide {
  min-width: 160px;
}
.short {
  max-width: 140px;
}
</style>
