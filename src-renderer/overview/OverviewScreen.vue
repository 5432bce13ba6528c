<script setup lang="ts">
import { computed } from 'vue'
import { RouterLink } from 'vue-router'
import { sumResources } from '../../src-main/model/resources'
import { t } from '../app/i18n'
import { useLive } from '../app/lab'
import AddNodeForm from '../nodes/AddNodeForm.vue'
import RoomBar from '../parts/RoomBar.vue'
import StateBadge from '../parts/StateBadge.vue'
import FirstJob from './FirstJob.vue'
import FreeRoom from './FreeRoom.vue'
import HoldersTable from './HoldersTable.vue'
import WaitingJobs from './WaitingJobs.vue'

const { data: status } = useLive('lab.status', ['jobs', 'nodes'])
const { data: nodes } = useLive('nodes.list', ['jobs', 'nodes'])

const room = computed(() => {
  const present = nodes.value?.filter(({ problem }) => problem?.code !== 'declaredLost') ?? []
  const total = (part: 'offer' | 'booked' | 'outside' | 'free') =>
    sumResources(present.map((node) => node[part]))
  return { offer: total('offer'), booked: total('booked'), outside: total('outside'), free: total('free') }
})
</script>

<template>
  <h1>{{ t('overview.title') }}</h1>
  <template v-if="status && nodes">
    <section v-if="nodes.length === 0" class="panel stack narrow">
      <h2>{{ t('overview.firstNode') }}</h2>
      <p class="muted">{{ t('overview.firstNodeLead') }}</p>
      <AddNodeForm />
    </section>
    <template v-else>
      <FirstJob v-if="!status.hasJobs" />
      <div class="columns">
        <FreeRoom :room="room" />
        <HoldersTable :outside="room.outside" />
      </div>
      <WaitingJobs :tasks="status.waitingTasks" />
      <section class="tiles" :aria-label="t('nodes.title')">
        <article v-for="node in nodes" :key="node.name" class="panel">
          <div class="row">
            <RouterLink :to="{ name: 'node', params: { name: node.name } }" class="grow clip">
              <strong>{{ node.name }}</strong>
            </RouterLink>
            <StateBadge :state="node.state" />
          </div>
          <RoomBar :room="node" kind="cpuMilli" />
          <RoomBar :room="node" kind="memoryMiB" />
        </article>
      </section>
    </template>
  </template>
</template>

<style scoped>
.tiles {
  display: grid;
  grid-template-columns: repeat(auto-fill, minmax(230px, 1fr));
  gap: 14px;
}
article {
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  gap: 8px;
}
</style>
