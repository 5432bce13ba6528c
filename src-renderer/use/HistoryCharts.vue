<script setup lang="ts">
import { computed, ref } from 'vue'
import type { Input } from '../../src-main/contract/inputs'
import { RANGES, type Range } from '../../src-main/model/use-series'
import { t } from '../app/i18n'
import { useLive } from '../app/lab'
import ProblemNote from '../parts/ProblemNote.vue'
import HistoryChart from './HistoryChart.vue'
import { chartsOf } from './charts'

const { of } = defineProps<{ of: Input<'use.history'>['of'] }>()
const kind = 'node' in of ? 'node' : 'job' in of ? 'job' : 'queue'
const range = ref<Range>(kind === 'job' ? 'year' : 'hour')
// The screens around it are drawn anew with every reading, and each time `of` is another object.
const subject = computed<typeof of>((last) =>
  last && JSON.stringify(last) === JSON.stringify(of) ? last : of,
)
const { data: history, problem } = useLive('use.history', ['use'], () => ({
  of: subject.value,
  range: range.value,
}))
const charts = computed(() => (history.value ? chartsOf(kind, history.value) : []))
const wordFor = (choice: Range) =>
  t(kind === 'job' && choice === 'year' ? 'history.wholeRun' : `history.ranges.${choice}`)
</script>

<template>
  <section class="stack" :aria-label="t('history.title')">
    <div class="row">
      <h2 class="grow">{{ t('history.title') }}</h2>
      <div role="group" :aria-label="t('history.range')">
        <button
          v-for="choice in RANGES"
          :key="choice"
          class="plain"
          :aria-pressed="choice === range"
          @click="range = choice"
        >
          {{ wordFor(choice) }}
        </button>
      </div>
    </div>
    <ProblemNote v-if="problem" :problem="problem" />
    <div v-else-if="history && charts.length > 0" class="charts">
      <HistoryChart v-for="chart in charts" :key="chart.title" :chart="chart" :history="history" />
    </div>
    <p v-else-if="history" class="muted">{{ t(kind === 'job' ? 'history.emptyForJob' : 'history.empty') }}</p>
  </section>
</template>

<style scoped>
.charts {
  display: grid;
  grid-template-columns: repeat(auto-fit, minmax(min(100%, max(360px, 30%)), 1fr));
  gap: 16px 24px;
}
</style>
