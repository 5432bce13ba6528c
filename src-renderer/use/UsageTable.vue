<script setup lang="ts">
import { computed } from 'vue'
import type { UsageReport, UsageRow } from '../../src-main/contract/use'
import { RESOURCE_KINDS } from '../../src-main/model/resources'
import { formatHours, formatWholePercent } from '../../src-main/model/use-units'
import { t } from '../app/i18n'

const COLUMNS = ['booked', 'used', 'average', 'peak']

const { report } = defineProps<{ report: UsageReport }>()
const names = computed(() => (report.by === 'both' ? (['member', 'queue'] as const) : [report.by]))

const cellsOf = (row: UsageRow) =>
  RESOURCE_KINDS.flatMap((kind) => {
    const { booked, used, averagePercent, peakPercent } = row[kind]
    return [formatHours(booked), formatHours(used), ...[averagePercent, peakPercent].map(formatWholePercent)]
  })
const classOf = (index: number) => ({ figure: true, first: index % COLUMNS.length === 0 })
</script>

<template>
  <table :aria-label="t('usage.title')">
    <thead>
      <tr>
        <th v-for="name in names" :key="name" rowspan="2" class="name">{{ t(`terms.${name}`) }}</th>
        <th
          v-for="kind in RESOURCE_KINDS"
          :key="kind"
          :colspan="COLUMNS.length"
          scope="colgroup"
          class="first group"
        >
          {{ t(`usage.hours.${kind}`) }}
        </th>
      </tr>
      <tr>
        <template v-for="kind in RESOURCE_KINDS" :key="kind">
          <th v-for="(column, index) in COLUMNS" :key="column" :class="classOf(index)">
            {{ t(`usage.columns.${column}`) }}
          </th>
        </template>
      </tr>
    </thead>
    <tbody>
      <tr v-for="row in report.rows" :key="`${row.member} ${row.queue}`">
        <td v-for="name in names" :key="name">{{ row[name] }}</td>
        <td v-for="(cell, index) in cellsOf(row)" :key="index" :class="classOf(index)">{{ cell }}</td>
      </tr>
    </tbody>
    <tfoot>
      <tr>
        <th :colspan="names.length" scope="row">{{ t('usage.total') }}</th>
        <td v-for="(cell, index) in cellsOf(report.total)" :key="index" :class="classOf(index)">
          {{ cell }}
        </td>
      </tr>
    </tfoot>
  </table>
</template>

<style scoped>
.name {
  vertical-align: bottom;
}
.figure {
  text-align: right;
}
.first {
  padding-left: 14px;
  border-left: 1px solid var(--line);
}
thead .group {
  color: var(--text);
  text-align: center;
}
tfoot {
  border-top: 1px solid var(--edge);
  font-weight: 700;
}
</style>
