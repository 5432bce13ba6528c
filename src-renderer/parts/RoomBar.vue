<script setup lang="ts">
import { computed } from 'vue'
import type { NodeView } from '../../src-main/contract/views'
import type { ResourceKind } from '../../src-main/model/resources'
import { formatAmount } from '../../src-main/model/units'
import { t } from '../app/i18n'
import { colourOf } from './holder-colours'

export type Room = Pick<NodeView, 'offer' | 'booked' | 'outside' | 'free' | 'holders'> & {
  takesWork?: boolean
}

const { room, kind } = defineProps<{ room: Room; kind: ResourceKind }>()
const width = (amount: number) => `${(100 * amount) / Math.max(1, room.offer[kind])}%`
const amounts = computed(() => ({
  offer: formatAmount(kind, room.offer[kind]),
  booked: formatAmount(kind, room.booked[kind]),
  outside: formatAmount(kind, room.outside[kind]),
  free: formatAmount(kind, room.free[kind]),
}))
const held = computed(() =>
  room.holders
    .filter((holder) => holder[kind] > 0)
    .map((holder) => ({ ...holder, words: `${holder.member}: ${formatAmount(kind, holder[kind])}` })),
)
const breakdown = computed(() =>
  [t('room.breakdown', amounts.value), ...held.value.map(({ words }) => words)].join('\n'),
)
</script>

<template>
  <div :title="breakdown">
    <div class="bar" :class="{ closed: room.takesWork === false }" role="img" :aria-label="breakdown">
      <span
        v-for="holder in held"
        :key="holder.member"
        :style="{ width: width(holder[kind]), background: colourOf(holder.member) }"
      />
      <span class="outside" :style="{ width: width(room.outside[kind]) }" />
    </div>
    <small class="muted">{{ t('room.free', amounts) }}</small>
  </div>
</template>

<style scoped>
.closed {
  outline: 1px dashed var(--edge);
  outline-offset: -1px;
  background: none;
}
</style>
