<script setup lang="ts">
import { computed } from 'vue'
import type { Holding } from '../../../src-main/contract/views'
import type { Fractions } from '../../../src-main/model/queues/shares'
import { RESOURCE_KINDS, sumResources, type Resources } from '../../../src-main/model/resources'
import { t } from '../../app/i18n'
import { formatPercent } from '../context'

const { fractions, total, holding } = defineProps<{
  fractions: Fractions
  total: Resources
  holding: Holding | undefined
}>()

/** Fractions of the partition, in the resource that the queue takes or wants most of. */
const parts = computed(() => {
  const demand = sumResources(holding ? [holding.used, holding.wanted] : [])
  const of = (amounts: Resources | undefined, kind: keyof Resources) =>
    amounts && total[kind] > 0 ? amounts[kind] / total[kind] : 0
  const kind = RESOURCE_KINDS.reduce(
    (most, other) => (of(demand, other) > of(demand, most) ? other : most),
    'memoryMiB',
  )
  const [guaranteed, maximum, all] = [
    fractions.guarantee[kind],
    fractions.maximum[kind],
    of(holding?.used, kind),
  ]
  const used = Math.min(all, guaranteed)
  return { guaranteed, maximum, used, borrowed: all - used, wanted: Math.min(1, of(holding?.wanted, kind)) }
})
const percents = computed(() =>
  Object.fromEntries(Object.entries(parts.value).map(([part, fraction]) => [part, formatPercent(fraction)])),
)
</script>

<template>
  <div :title="t('queues.barSummary', percents)">
    <div class="track" role="img" :aria-label="t('queues.barSummary', percents)">
      <div class="bar">
        <span
          v-for="part in ['used', 'borrowed', 'wanted']"
          :key="part"
          :class="`share-${part}`"
          :style="{ width: percents[part] }"
        />
      </div>
      <span class="share-guaranteed" :style="{ width: percents.guaranteed }" />
      <span class="share-maximum" :style="{ left: percents.maximum }" />
    </div>
    <small class="clip muted">{{
      t('app.tasks', { running: holding?.runningTasks ?? 0, waiting: holding?.waitingTasks ?? 0 })
    }}</small>
  </div>
</template>

<style scoped>
.track {
  position: relative;
  height: 31px;
  padding-top: 7px;
}
.bar {
  height: 12px;
}
.share-guaranteed {
  position: absolute;
  top: 21px;
  height: 3px;
}
.share-maximum {
  position: absolute;
  top: 4px;
  width: 2px;
  height: 20px;
  margin-left: -2px;
}
small {
  display: block;
}
</style>
