<script setup lang="ts">
import { RouterLink } from 'vue-router'
import type { JobSummary } from '../../src-main/contract/views'
import { formatResources } from '../../src-main/model/units'
import { formatMoment, say, t } from '../app/i18n'
import ElapsedTime from '../parts/ElapsedTime.vue'
import StateBadge from '../parts/StateBadge.vue'
import TableHead from '../parts/TableHead.vue'
import WarningNote from '../parts/WarningNote.vue'

defineProps<{ jobs: JobSummary[] }>()
const COLUMNS = ['id', 'job', 'state', 'member', 'queue', 'node', 'request', 'submitted', 'ranFor']
</script>

<template>
  <table>
    <TableHead :terms="COLUMNS" />
    <tbody>
      <tr v-for="job in jobs" :key="job.id">
        <td class="muted">{{ job.id }}</td>
        <td class="wide">
          <RouterLink :to="`/jobs/${job.id}`" class="clip" :title="job.name">{{ job.name }}</RouterLink>
          <small v-if="job.waiting" class="muted">{{ say(job.waiting) }}</small>
          <small v-else-if="job.cancelRequested && !job.endedAt" class="muted">{{
            t('jobs.cancelling')
          }}</small>
          <WarningNote v-else-if="job.warning" :warning="job.warning" />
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
.wide {
  min-width: 160px;
}
.short {
  max-width: 140px;
}
</style>
