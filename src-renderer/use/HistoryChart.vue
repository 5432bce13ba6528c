<script setup lang="ts">
import { usePreferredDark, useResizeObserver } from '@vueuse/core'
import uPlot from 'uplot'
import 'uplot/dist/uPlot.min.css'
import { computed, onMounted, onUnmounted, ref, useTemplateRef, watch } from 'vue'
import type { History } from '../../src-main/contract/use'
import { UNKNOWN } from '../../src-main/model/use-units'
import { formatMoment, t } from '../app/i18n'
import type { Chart } from './charts'
import { PLOT_HEIGHT, plotOptions } from './plot-options'

const { chart, history } = defineProps<{ chart: Chart; history: History }>()
const frame = useTemplateRef('frame')
const hovered = ref<number | null>(null)
let plot: uPlot | undefined

const title = computed(() => t(`history.charts.${chart.title}`))
const values = computed(() => chart.lines.map(({ line }) => history.lines[line] ?? []))
const data = computed((): uPlot.AlignedData => [history.times.map((time) => time / 1000), ...values.value])
const shown = computed(
  () =>
    hovered.value ?? Math.max(...values.value.map((line) => line.findLastIndex((value) => value !== null))),
)
const moment = computed(() => {
  const isLatest = hovered.value === null && shown.value >= history.times.length - 2
  return isLatest ? t('history.latest') : formatMoment(history.times[shown.value] ?? 0)
})
const legend = computed(() =>
  chart.lines.map(({ label, look }, index) => {
    const value = values.value[index]?.[shown.value] ?? null
    return { label, look, value: value === null ? UNKNOWN : chart.unit.format(value) }
  }),
)

function draw(): void {
  plot?.destroy()
  if (!frame.value) return
  const options = plotOptions(chart, frame.value, (index) => (hovered.value = index))
  plot = new uPlot(options, data.value, frame.value)
}

onMounted(draw)
watch(usePreferredDark(), draw)
watch(data, () => plot?.setData(data.value))
useResizeObserver(frame, () => plot?.setSize({ width: frame.value?.clientWidth ?? 0, height: PLOT_HEIGHT }))
onUnmounted(() => plot?.destroy())
</script>

<template>
  <figure :aria-label="t('history.chartOf', { title })">
    <div class="row">
      <strong class="grow">{{ title }}</strong>
      <small class="muted">{{ moment }}</small>
    </div>
    <div ref="frame" class="frame" />
    <figcaption class="row wrap">
      <small v-for="{ label, look, value } in legend" :key="label">
        <span class="key" :class="look" /><span class="muted">{{ t(`history.lines.${label}`) }}</span>
        {{ value }}
      </small>
    </figcaption>
  </figure>
</template>

<style scoped>
figure {
  min-width: 0;
  margin: 0;
}
.frame {
  height: 120px;
  overflow: hidden;
}
figcaption {
  gap: 0 14px;
}
.key {
  display: inline-block;
  width: 16px;
  margin-right: 5px;
  border-top: 2px solid var(--accent);
  vertical-align: middle;
}
.dashed {
  border-top: 2px dashed var(--text);
}
.dotted {
  border-top: 2px dotted var(--warning);
}
</style>
