<script setup lang="ts">
import { Download } from '@lucide/vue'
import { computed, reactive, ref, watchEffect } from 'vue'
import type { Grouping } from '../../src-main/contract/use'
import { GROUPINGS } from '../../src-main/model/use'
import { dayOf, formatDay } from '../../src-main/model/use-days'
import { optional, useAction } from '../app/action'
import { t } from '../app/i18n'
import { lab, now, useLive } from '../app/lab'
import { local } from '../app/local'
import ProblemNote from '../parts/ProblemNote.vue'
import SelectField from '../parts/SelectField.vue'
import TextField from '../parts/TextField.vue'
import UsageTable from './UsageTable.vue'
import { PERIODS } from './periods'

const action = useAction()
const period = ref('thisMonth')
const by = ref<Grouping>('member')
const dates = reactive({ from: '', to: '' })
const today = computed(() => dayOf(now.value))

watchEffect(() => {
  const days = PERIODS[period.value]?.(today.value)
  if (days) Object.assign(dates, { from: formatDay(days[0]), to: formatDay(days[1]) })
})

const input = () => ({ from: optional(dates.from), to: optional(dates.to), by: by.value })
const { data: report, problem } = useLive('use.report', ['use', 'members'], input)

async function exportCsv(): Promise<void> {
  const name = `labyard-usage-${report.value?.from}-to-${report.value?.to}.csv`
  await local('saveText', name, await lab.call('use.csv', input()))
}
</script>

<template>
  <header class="row">
    <h1 class="grow">{{ t('usage.title') }}</h1>
    <button
      :disabled="action.busy || Boolean(problem) || !report?.rows.length"
      @click="action.run(exportCsv)"
    >
      <Download />{{ t('usage.export') }}
    </button>
  </header>
  <div class="panel columns">
    <SelectField
      v-model="period"
      name="period"
      :label="t('usage.period')"
      :options="[...Object.keys(PERIODS), 'custom']"
      :word="(name) => t(`usage.periods.${name}`)"
    />
    <TextField
      v-for="end in ['from', 'to'] as const"
      :key="end"
      v-model="dates[end]"
      :name="end"
      type="date"
      max="9999-12-31"
      :label="t(`usage.${end}`)"
      @input="period = 'custom'"
    />
    <SelectField
      v-model="by"
      name="by"
      :label="t('usage.by')"
      :options="GROUPINGS"
      :word="(name) => t(`usage.groupings.${name}`)"
    />
  </div>
  <ProblemNote :problem="problem ?? action.problem" />
  <template v-if="report && !problem">
    <template v-if="report.rows.length > 0">
      <div class="panel"><UsageTable :report="report" /></div>
      <small class="muted">{{ t('usage.note') }}</small>
    </template>
    <div v-else class="panel stack empty">
      <h2>{{ t('usage.empty') }}</h2>
      <p class="muted">{{ t('usage.emptyLead') }}</p>
    </div>
  </template>
</template>
