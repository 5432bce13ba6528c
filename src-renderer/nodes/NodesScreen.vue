<script setup lang="ts">
import { computed, ref, useTemplateRef } from 'vue'
import { RouterLink } from 'vue-router'
import { formatMemory } from '../../src-main/model/units'
import { say, t } from '../app/i18n'
import { useLive } from '../app/lab'
import { useStanding } from '../app/standing'
import RoomBar from '../parts/RoomBar.vue'
import StateBadge from '../parts/StateBadge.vue'
import TableHead, { type Sorting } from '../parts/TableHead.vue'
import { useGradually } from '../parts/gradual'
import AddNodeForm from './AddNodeForm.vue'
import ReadingAge from './ReadingAge.vue'
import { sortedNodes } from './sorting'

const { data: nodes } = useLive('nodes.list', ['nodes', 'jobs'])
const { isAdmin } = useStanding()
const sorting = ref<Sorting>()
const sorted = computed(() => sortedNodes(nodes.value ?? [], sorting.value))
const shown = useGradually(() => sorted.value, useTemplateRef('end'))
const hasGpus = computed(() => nodes.value?.some(({ offer }) => offer.gpus > 0))
const columns = computed(() => [
  'node',
  'state',
  'cpus',
  'memory',
  ...(hasGpus.value ? ['gpus'] : []),
  'running',
  'load',
  'diskFree',
])
</script>

<template>
  <h1>{{ t('nodes.title') }}</h1>
  <p v-if="$route.query.left" class="banner" role="status">
    {{ t('nodes.leftBehind', { folder: $route.query.left }) }}
  </p>
  <section v-if="isAdmin" class="panel"><AddNodeForm /></section>
  <p v-else-if="nodes?.length === 0" class="panel muted">{{ t('nodes.noneYet') }}</p>
  <div v-if="nodes?.length" class="panel">
    <table>
      <TableHead v-model:sorting="sorting" :terms="columns" is-sortable />
      <tbody>
        <tr v-for="node in shown" :key="node.name">
          <td class="wide">
            <RouterLink :to="{ name: 'node', params: { name: node.name } }"
              ><strong>{{ node.name }}</strong></RouterLink
            >
            <span v-for="key in ['label', 'rack'] as const" :key="key" class="muted">{{
              node.settings[key] && ` · ${t(`terms.${key}`)} ${node.settings[key]}`
            }}</span>
            <small class="muted">{{
              node.problem ? say(node.problem) : (node.address ?? t('nodes.thisComputer'))
            }}</small>
          </td>
          <td><StateBadge :state="node.state" /><ReadingAge :at="node.reading?.at" /></td>
          <td><RoomBar :room="node" kind="cpuMilli" class="room" /></td>
          <td><RoomBar :room="node" kind="memoryMiB" class="room" /></td>
          <td v-if="hasGpus"><RoomBar v-if="node.offer.gpus > 0" :room="node" kind="gpus" class="room" /></td>
          <td>{{ node.runningTasks }}</td>
          <td>{{ node.reading?.load[0]?.toFixed(2) }}</td>
          <td>{{ node.reading?.disk && formatMemory(node.reading.disk.freeMiB) }}</td>
        </tr>
      </tbody>
    </table>
  </div>
  <div ref="end" />
</template>

<style scoped>
td > small {
  display: block;
}
.wide {
  min-width: 170px;
}
.room {
  width: 150px;
  padding-top: 6px;
}
</style>
