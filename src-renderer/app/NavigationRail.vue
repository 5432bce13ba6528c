<script setup lang="ts">
import { ChartColumn, Gauge, ListChecks, Network, Plus, Server, Settings, Users } from '@lucide/vue'
import { RouterLink, useRoute } from 'vue-router'
import type { LabStatus } from '../../src-main/contract/views'
import logo from '../../resources/icon.svg'
import { t } from './i18n'

defineProps<{ status: LabStatus }>()
const route = useRoute()
const screens = {
  overview: Gauge,
  jobs: ListChecks,
  queues: Network,
  nodes: Server,
  members: Users,
  usage: ChartColumn,
  settings: Settings,
}
</script>

<template>
  <nav>
    <div class="brand"><img :src="logo" alt="" />{{ t('app.name') }}</div>
    <RouterLink to="/submit" class="button primary"><Plus />{{ t('submit.title') }}</RouterLink>
    <RouterLink
      v-for="(icon, screen) in screens"
      :key="screen"
      :to="`/${screen}`"
      class="screen"
      :class="{ current: route.path.startsWith(`/${screen}`) }"
    >
      <component :is="icon" />{{ t(`${screen}.title`) }}
    </RouterLink>
    <footer class="muted">
      <div>{{ t('app.nodesReady', { ready: status.readyNodes, all: status.nodes }) }}</div>
      <div>{{ t('app.tasks', { running: status.runningTasks, waiting: status.waitingTasks }) }}</div>
      <div v-if="status.isDemo" class="where">{{ t('demo.runsHere') }}</div>
      <div v-else class="where">
        {{ status.station ? t('station.runsOn', { node: status.station.node }) : t('station.runsHere') }}
      </div>
      <div v-if="!status.you.isOwner">
        {{ t('membership.youAre', { name: status.you.name }) }}
      </div>
    </footer>
  </nav>
</template>

<style scoped>
nav {
  display: flex;
  flex-direction: column;
  gap: 2px;
  padding: 16px 10px;
  border-right: 1px solid var(--line);
  background: var(--panel);
}
.brand,
.screen {
  display: flex;
  align-items: center;
  gap: 9px;
  padding: 7px 10px;
}
.brand {
  font-size: 16px;
  font-weight: 700;
}
.brand img {
  width: 24px;
}
.button {
  margin: 10px 0;
}
.screen {
  border-radius: 6px;
  color: var(--muted);
  text-decoration: none;
}
.screen:hover,
.current {
  background: var(--hover);
  color: var(--text);
}
.current {
  font-weight: 600;
}
footer {
  margin-top: auto;
  padding: 0 10px;
  font-size: 12px;
  overflow-wrap: anywhere;
}
.where {
  margin-top: 8px;
}
</style>
