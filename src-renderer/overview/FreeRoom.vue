<script setup lang="ts">
import type { NodeView } from '../../src-main/contract/views'
import { formatAmount } from '../../src-main/model/units'
import { t } from '../app/i18n'
import RoomBar from '../parts/RoomBar.vue'

defineProps<{ room: Pick<NodeView, 'offer' | 'booked' | 'outside' | 'free'> }>()
</script>

<template>
  <section class="panel stack">
    <h2>{{ t('overview.free') }}</h2>
    <div class="columns">
      <div v-for="kind in ['cpuMilli', 'memoryMiB'] as const" :key="kind">
        <div class="amount">{{ formatAmount(kind, room.free[kind]) }}</div>
        <RoomBar :room="room" :kind="kind" />
      </div>
    </div>
    <small class="row muted">
      <span class="swatch booked" />{{ t('room.booked') }} <span class="swatch outside" />{{
        t('room.outside')
      }}
    </small>
  </section>
</template>

<style scoped>
.amount {
  margin-bottom: 4px;
  font-size: 26px;
  font-weight: 600;
}
</style>
