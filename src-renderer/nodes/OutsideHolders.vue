<script setup lang="ts">
import type { OutsideHolder } from '../../src-main/model/reading'
import { formatCpus, formatMemory } from '../../src-main/model/units'
import { t } from '../app/i18n'
import TableHead from '../parts/TableHead.vue'

defineProps<{ holders: OutsideHolder[] }>()
</script>

<template>
  <table :aria-label="t('room.outside')">
    <TableHead :terms="['account', 'programs', 'cpus', 'memory']" />
    <tbody>
      <tr v-for="{ account, programs, cpuMilli, memoryMiB } in holders" :key="account">
        <td>{{ account }}</td>
        <td class="wide">{{ programs.join(', ') }}</td>
        <td>{{ formatCpus(cpuMilli) }}</td>
        <td>{{ formatMemory(memoryMiB) }}</td>
      </tr>
    </tbody>
  </table>
</template>
