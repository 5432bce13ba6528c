<script setup lang="ts">
import { computed } from 'vue'
import type { NodeView } from '../../src-main/contract/views'
import type { ResourceKind } from '../../src-main/model/resources'
import { formatAmount } from '../../src-main/model/units'
import { t } from '../app/i18n'

const { room, kind } = defineProps<{
  room: Pick<NodeView, 'offer' | 'booked' | 'outside' | 'free'>
  kind: ResourceKind
}>()
const width = (amount: number) => `${(100 * amount) / Math.max(1, room.offer[kind])}%`
const amounts = computed(() => ({
  offer: formatAmount(kind, room.offer[kind]),
  booked: formatAmount(kind, room.booked[kind]),
  outside: formatAmount(kind, room.outside[kind]),
  free: formatAmount(kind, room.free[kind]),
}))
</script>

<template>
  <div :title="t('room.breakdown', amounts)">
    <div class="bar" role="img" :aria-label="t('room.breakdown', amounts)">
      <span class="booked" :style="{ width: width(room.booked[kind]) }" />
      <span class="outside" :style="{ width: width(room.outside[kind]) }" />
    </div>
    <small class="muted">{{ t('room.free', amounts) }}</small>
  </div>
</template>
