<script setup lang="ts">
import { computed } from 'vue'
import type { Holding } from '../../src-main/contract/views'
import { mapResources, RESOURCE_KINDS } from '../../src-main/model/resources'
import { formatAmount, formatResources } from '../../src-main/model/units'
import { t } from '../app/i18n'

const { holding } = defineProps<{ holding: Holding }>()

/** Whoever has their share of one resource is not short: more of the others would be of no use to them. */
const shortfall = computed(() => {
  const { fairShare, used } = holding
  const kinds = RESOURCE_KINDS.filter((kind) => fairShare[kind] > 0)
  const had = mapResources((kind) => used[kind] / fairShare[kind])
  const [nearest] = kinds.sort((a, b) => had[b] - had[a])
  return nearest && had[nearest] < 1 ? formatAmount(nearest, fairShare[nearest] - used[nearest]) : undefined
})
</script>

<template>
  <div>{{ formatResources(holding.fairShare) }}</div>
  <small v-if="shortfall" class="short">{{ t('queues.short', { amount: shortfall }) }}</small>
</template>

<style scoped>
.short {
  color: var(--warning);
}
</style>
