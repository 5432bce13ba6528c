<script setup lang="ts">
import { RouterView, useRoute } from 'vue-router'
import ArrivalQuestions from '../nodes/ArrivalQuestions.vue'
import DataBanner from '../settings/DataBanner.vue'
import LabBanners from './LabBanners.vue'
import NavigationRail from './NavigationRail.vue'
import RecoveryBanners from './RecoveryBanners.vue'
import WelcomeScreen from './WelcomeScreen.vue'
import { useLive } from './lab'

const route = useRoute()
const { data: settings } = useLive('settings.get', ['settings'])
const { data: status } = useLive('lab.status', ['jobs', 'nodes', 'members'])
</script>

<template>
  <template v-if="settings && status">
    <div v-if="settings.welcomed" class="shell">
      <NavigationRail :status="status" />
      <main>
        <RecoveryBanners :status="status" />
        <LabBanners :status="status" :settings="settings" />
        <DataBanner />
        <RouterView :key="route.path" />
      </main>
      <ArrivalQuestions />
    </div>
    <WelcomeScreen v-else :suggestion="settings.adminName" />
  </template>
</template>

<style scoped>
.shell {
  display: grid;
  grid-template-columns: 184px minmax(0, 1fr);
  height: 100vh;
}
main {
  display: flex;
  flex-direction: column;
  gap: 14px;
  padding: 18px 22px;
  overflow: auto;
}
</style>
