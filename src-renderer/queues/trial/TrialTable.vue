<script setup lang="ts">
import { computed } from 'vue'
import type { Figures, Trial } from '../../../src-main/contract/replay'
import { sideBySide } from '../../../src-main/contract/side-by-side'
import { formatHours, formatWait, UNKNOWN } from '../../../src-main/model/use-units'
import { t } from '../../app/i18n'

const { trial } = defineProps<{ trial: Trial }>()

const count = (amount: number | null) => amount?.toLocaleString('en') ?? UNKNOWN
/** More or less use is neither good nor bad. */
const COLUMNS = [
  { key: 'meanWaitSeconds', format: formatWait, isCost: true },
  { key: 'p95WaitSeconds', format: formatWait, isCost: true },
  { key: 'cpuHours', format: formatHours, isCost: false },
  { key: 'gpuHours', format: formatHours, isCost: false },
  { key: 'preemptions', format: count, isCost: true },
  { key: 'unplacedJobs', format: count, isCost: true },
] as const

function cellsOf({ today, tried }: { today?: Figures; tried?: Figures }) {
  return COLUMNS.map(({ key, format, isCost }) => {
    const [before, after] = [today?.[key] ?? null, tried?.[key] ?? null]
    const isChanged = format(before) !== format(after)
    const isJudged = isCost && isChanged && before !== null && after !== null
    const tone = isJudged ? (after < before ? 'better' : 'worse') : ''
    return { key, today: format(before), tried: format(after), isChanged, tone }
  })
}

const groups = computed(() => [
  { title: '', rows: [{ name: t('trial.wholeLab'), today: trial.today.total, tried: trial.tried.total }] },
  ...(['queues', 'members'] as const).map((by) => ({ title: t(`trial.${by}`), rows: sideBySide(trial, by) })),
])
</script>

<template>
  <div class="scrolls" tabindex="0">
    <table>
      <thead>
        <tr>
          <td rowspan="2" />
          <th v-for="{ key } in COLUMNS" :key="key" colspan="2" scope="colgroup">{{ t(`trial.${key}`) }}</th>
        </tr>
        <tr>
          <template v-for="{ key } in COLUMNS" :key="key">
            <th class="today side">{{ t('trial.today') }}</th>
            <th class="side">{{ t('trial.tried') }}</th>
          </template>
        </tr>
      </thead>
      <tbody v-for="{ title, rows } in groups" :key="title">
        <tr v-if="title" class="title">
          <th :colspan="1 + 2 * COLUMNS.length" scope="rowgroup">{{ title }}</th>
        </tr>
        <tr v-for="row in rows" :key="row.name">
          <th scope="row" class="clip" :class="{ part: title }" :title="row.name">{{ row.name }}</th>
          <template v-for="{ key, today, tried, isChanged, tone } in cellsOf(row)" :key="key">
            <td class="today muted">{{ today }}</td>
            <td :class="[tone, isChanged ? 'changed' : 'muted']">{{ tried }}</td>
          </template>
        </tr>
      </tbody>
    </table>
  </div>
</template>

<style scoped>
table {
  font-variant-numeric: tabular-nums;
}
th,
td,
:is(th, td):last-child {
  padding: 5px 8px;
}
td,
thead th {
  text-align: right;
}
thead {
  position: sticky;
  top: 0;
  background: var(--panel);
}
thead th[colspan] {
  padding-bottom: 0;
  color: var(--text);
  text-align: center;
}
thead th[colspan],
.today {
  border-left: 1px solid var(--line);
}
.side,
.part {
  font-weight: 400;
}
tbody th[scope='row'] {
  max-width: 200px;
}
.title th {
  background: var(--page);
  color: var(--muted);
  font-size: 12px;
}
.changed {
  font-weight: 600;
}
.better {
  color: var(--good);
}
.worse {
  color: var(--danger);
}
</style>
