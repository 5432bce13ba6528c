<script setup lang="ts">
import { RouterLink } from 'vue-router'
import type { CardView } from '../../src-main/contract/views'
import { shortModel } from '../../src-main/model/gpu'
import { formatMemory } from '../../src-main/model/units'
import { say, t } from '../app/i18n'
import MemberName from '../parts/MemberName.vue'
import TableHead from '../parts/TableHead.vue'

defineProps<{ cards: CardView[] }>()
const amount = (memoryMiB: number | null) =>
  memoryMiB === null ? t('states.unknown') : formatMemory(memoryMiB)
</script>

<template>
  <table :aria-label="t('terms.gpus')">
    <TableHead :terms="['gpu', 'state', 'heldBy', 'busy', 'memoryInUse']" />
    <tbody>
      <tr v-for="card in cards" :key="card.uuid">
        <td :title="card.uuid">
          <span class="muted">{{ card.index }}</span> {{ shortModel(card.model) }}
        </td>
        <td>{{ t(`cards.states.${card.partitioned ? 'partitioned' : card.state}`) }}</td>
        <td class="wide">
          <div v-for="({ jobId, member, memoryMiB }, index) in card.holders" :key="index">
            <MemberName :name="member" />,
            <RouterLink :to="`/jobs/${jobId}`">{{ t('jobs.numbered', { id: jobId }) }}</RouterLink>
            <span v-if="memoryMiB" class="muted"> · {{ formatMemory(memoryMiB) }}</span>
          </div>
          <div v-for="(process, index) in card.outside" :key="index" :class="{ muted: process.display }">
            {{
              t(process.display ? 'cards.display' : 'cards.process', {
                name: process.name,
                account: process.account ?? '?',
                memory: amount(process.memoryMiB),
              })
            }}
          </div>
          <div v-if="card.problem" class="muted">{{ say(card.problem) }}</div>
        </td>
        <td>{{ card.busyPercent === null ? t('states.unknown') : `${card.busyPercent}%` }}</td>
        <td>{{ t('nodes.partOf', { part: amount(card.usedMiB), whole: formatMemory(card.memoryMiB) }) }}</td>
      </tr>
    </tbody>
  </table>
</template>
