<script setup lang="ts">
import { computed } from 'vue'
import type { JobDetail } from '../../src-main/contract/job-views'
import { MEASURES } from '../../src-main/model/use'
import { formatMeasure, formatWholePercent, UNKNOWN } from '../../src-main/model/use-units'
import { t } from '../app/i18n'
import HistoryCharts from './HistoryCharts.vue'

const { job } = defineProps<{ job: JobDetail }>()

const rows = computed(() =>
  MEASURES.flatMap((measure) => {
    const figures = job.use[measure]
    if (!figures) return []
    const cell = (amount: number | null, percent: number | null) => ({
      amount: amount === null ? UNKNOWN : formatMeasure(measure, amount),
      share: percent === null ? '' : t('use.ofRequest', { percent: formatWholePercent(percent) }),
    })
    return {
      measure,
      cells: [cell(figures.average, figures.averagePercent), cell(figures.peak, figures.peakPercent)],
    }
  }),
)
</script>

<template>
  <section v-if="job.use.kind" class="panel stack" :aria-label="t('use.title')">
    <div class="row">
      <h2>{{ t(job.taskCount > 1 ? 'use.titleForTasks' : 'use.title') }}</h2>
      <span class="kind">{{ t(`use.kinds.${job.use.kind}`) }}</span>
    </div>
    <table>
      <thead>
        <tr>
          <td />
          <th>{{ t('use.average') }}</th>
          <th>{{ t('use.peak') }}</th>
        </tr>
      </thead>
      <tbody>
        <tr v-for="{ measure, cells } in rows" :key="measure">
          <th scope="row">{{ t(`use.measures.${measure}`) }}</th>
          <td v-for="({ amount, share }, index) in cells" :key="index">
            {{ amount }} <small class="muted">{{ share }}</small>
          </td>
        </tr>
      </tbody>
    </table>
    <HistoryCharts :of="{ job: job.id }" />
  </section>
</template>

<style scoped>
.kind {
  padding: 1px 9px;
  border-radius: 12px;
  background: var(--hover);
}
td small {
  margin-left: 6px;
}
</style>
