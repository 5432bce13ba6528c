<script setup lang="ts">
import { computed } from 'vue'
import { RESOURCE_KINDS } from '../../src-main/model/resources'
import { formatAmount } from '../../src-main/model/units'
import { t } from '../app/i18n'
import RoomBar, { type Room } from '../parts/RoomBar.vue'

/** With more, the table beside it makes this panel tall. */
const MOST_HOLDERS_BESIDE_A_ROW = 4
const { room } = defineProps<{ room: Room }>()
const kinds = computed(() => RESOURCE_KINDS.filter((kind) => kind !== 'gpus' || room.offer.gpus > 0))
</script>

<template>
  <section class="panel stack">
    <h2>{{ t('overview.free') }}</h2>
    <div :class="room.holders.length > MOST_HOLDERS_BESIDE_A_ROW ? 'stack tall' : 'columns'">
      <div v-for="kind in kinds" :key="kind">
        <div class="amount">{{ formatAmount(kind, room.free[kind]) }}</div>
        <RoomBar :room="room" :kind="kind" />
      </div>
    </div>
  </section>
</template>

<style scoped>
.tall {
  flex: 1;
  justify-content: space-around;
}
.amount {
  margin-bottom: 4px;
  font-size: 26px;
  font-weight: 600;
}
</style>
