<script setup lang="ts">
import { computed } from 'vue'
import { dominantShare } from '../../src-main/model/resources'
import { formatCpus, formatMemory } from '../../src-main/model/units'
import { t } from '../app/i18n'
import MemberName from '../parts/MemberName.vue'
import type { Room } from '../parts/RoomBar.vue'
import TableHead from '../parts/TableHead.vue'

const { room } = defineProps<{ room: Room }>()
const hasGpus = computed(() => room.offer.gpus > 0)
const rows = computed(() => [
  ...room.holders.toSorted((a, b) => dominantShare(b, room.offer) - dominantShare(a, room.offer)),
  { member: '', ...room.outside },
])
</script>

<template>
  <section class="panel stack">
    <h2>{{ t('overview.holders') }}</h2>
    <table>
      <TableHead :terms="['member', 'cpus', 'memory', ...(hasGpus ? ['gpus'] : [])]" />
      <tbody>
        <tr v-for="{ member, cpuMilli, memoryMiB, gpus } in rows" :key="member" :class="{ muted: !member }">
          <td class="wide">
            <MemberName v-if="member" :name="member" />
            <template v-else><span class="swatch outside" /> {{ t('room.outside') }}</template>
          </td>
          <td>{{ formatCpus(cpuMilli) }}</td>
          <td>{{ formatMemory(memoryMiB) }}</td>
          <td v-if="hasGpus">{{ Number(gpus.toFixed(2)) }}</td>
        </tr>
      </tbody>
    </table>
  </section>
</template>
