<script setup lang="ts">
import { computed } from 'vue'
import type { Resources } from '../../src-main/model/resources'
import { formatCpus, formatMemory } from '../../src-main/model/units'
import { t } from '../app/i18n'
import { useLive } from '../app/lab'
import TableHead from '../parts/TableHead.vue'

defineProps<{ outside: Resources }>()
const { data: members } = useLive('members.list', ['jobs', 'members'])
const holders = computed(() =>
  members.value
    ?.filter(({ runningTasks }) => runningTasks > 0)
    .sort((a, b) => b.used.cpuMilli - a.used.cpuMilli),
)
</script>

<template>
  <section class="panel stack">
    <h2>{{ t('overview.holders') }}</h2>
    <table>
      <TableHead :terms="['member', 'running', 'cpus', 'memory']" />
      <tbody>
        <tr v-for="{ name, runningTasks, used } in holders" :key="name">
          <td class="wide">{{ name }}</td>
          <td>{{ runningTasks }}</td>
          <td>{{ formatCpus(used.cpuMilli) }}</td>
          <td>{{ formatMemory(used.memoryMiB) }}</td>
        </tr>
        <tr class="muted">
          <td class="wide">{{ t('room.outside') }}</td>
          <td />
          <td>{{ formatCpus(outside.cpuMilli) }}</td>
          <td>{{ formatMemory(outside.memoryMiB) }}</td>
        </tr>
      </tbody>
    </table>
  </section>
</template>
