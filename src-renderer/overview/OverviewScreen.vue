<script setup lang="ts">
import { computed, useTemplateRef } from 'vue'
import { sumResources } from '../../src-main/model/resources'
import { t } from '../app/i18n'
import { useLive } from '../app/lab'
import { useStanding } from '../app/standing'
import DemoOffer from '../demo/DemoOffer.vue'
import AddNodeForm from '../nodes/AddNodeForm.vue'
import { useGradually } from '../parts/gradual'
import FirstJob from './FirstJob.vue'
import FreeRoom from './FreeRoom.vue'
import HoldersTable from './HoldersTable.vue'
import NodeTile from './NodeTile.vue'
import WaitingJobs from './WaitingJobs.vue'

const WAITING_SHOWN = 5
const { status, isAdmin } = useStanding()
const { data: nodes } = useLive('nodes.list', ['jobs', 'nodes'])
const { data: waiting } = useLive('jobs.list', ['jobs', 'nodes', 'queues'], () => ({
  states: ['waiting' as const],
  limit: WAITING_SHOWN,
}))
const shown = useGradually(() => nodes.value, useTemplateRef('end'))

const room = computed(() => {
  const present = nodes.value?.filter(({ problem }) => problem?.code !== 'declaredLost') ?? []
  const total = (part: 'offer' | 'booked' | 'outside' | 'free') =>
    sumResources(present.map((node) => node[part]))
  const byMember = Map.groupBy(
    present.flatMap(({ holders }) => holders),
    ({ member }) => member,
  )
  const holders = [...byMember].map(([member, parts]) => ({ member, ...sumResources(parts) }))
  return {
    holders,
    offer: total('offer'),
    booked: total('booked'),
    outside: total('outside'),
    free: total('free'),
  }
})
</script>

<template>
  <h1>{{ t('overview.title') }}</h1>
  <template v-if="status && nodes">
    <p v-if="nodes.length === 0 && !isAdmin" class="panel muted">{{ t('nodes.noneYet') }}</p>
    <template v-else-if="nodes.length === 0">
      <section class="panel stack narrow">
        <h2>{{ t('overview.firstNode') }}</h2>
        <p class="muted">{{ t('overview.firstNodeLead') }}</p>
        <AddNodeForm />
      </section>
      <DemoOffer v-if="!status.isDemo" class="panel narrow" />
    </template>
    <template v-else>
      <FirstJob v-if="status.you.isOwner && !status.hasJobs && status.readyNodes > 0" />
      <div class="columns">
        <FreeRoom :room="room" />
        <HoldersTable :room="room" />
      </div>
      <WaitingJobs
        v-if="waiting"
        :jobs="waiting"
        :tasks="status.waitingTasks"
        :has-more="status.waitingTasks > WAITING_SHOWN"
      />
      <section class="tiles" :aria-label="t('nodes.title')">
        <NodeTile v-for="node in shown" :key="node.name" :node="node" />
      </section>
      <div ref="end" />
    </template>
  </template>
</template>

<style scoped>
.tiles {
  display: grid;
  grid-template-columns: repeat(auto-fill, minmax(230px, 1fr));
  gap: 14px;
}
</style>
