<script setup lang="ts">
import { computed } from 'vue'
import { RESOURCE_KINDS } from '../../src-main/model/resources'
import { formatAmount } from '../../src-main/model/units'
import { t } from '../app/i18n'
import RoomBar, { type Room } from '../parts/RoomBar.vue'

const { room } = defineProps<{ room: Room }>()
const kinds = computed(() => RESOURCE_KINDS.filter((kind) => kind !== 'gpus' || room.offer.gpus > 0))
</script>

<template>
  <section class="panel stack">
    <h2>{{ t('overview.free') }}</h2>
    <div class="columns">
      <div v-for="kind in kinds" :key="kind">
        <div class="amount">{{ formatAmount(kind, room.free[kind]) }}</div>
        <RoomBar :room="room" :kind="kind" />
      </div>
    </div>
  </section>
</template>

<style scoped>
.amount {
  margin-bottom: 4px;
  font-size: 26px;
  font-weight: 600;
}
</style>
