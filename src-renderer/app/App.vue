<script setup lang="ts">
import { computed } from 'vue'
import { RouterView, useRoute } from 'vue-router'
import DemoBar from '../demo/DemoBar.vue'
import EnrolmentBanner from '../enrolment/EnrolmentBanner.vue'
import ArrivalQuestions from '../nodes/ArrivalQuestions.vue'
import DataBanner from '../settings/DataBanner.vue'
import AwayBanner from '../station/AwayBanner.vue'
import AwayScreen from '../station/AwayScreen.vue'
import StationBanners from '../station/StationBanners.vue'
import LabBanners from './LabBanners.vue'
import NavigationRail from './NavigationRail.vue'
import RecoveryBanners from './RecoveryBanners.vue'
import WelcomeScreen from './WelcomeScreen.vue'
import { useLive } from './lab'
import { useStanding } from './standing'

const route = useRoute()
const { status, isAdmin, isOwner } = useStanding()
const isHere = computed(() => status.value?.station === null)
const { data: settings } = useLive('settings.get', ['settings'], () => (isHere.value ? {} : null))
// A controller that comes back to this computer must not blank the window while its settings are read.
const isWelcomed = computed<boolean | undefined>((before) =>
  status.value?.station ? true : (settings.value?.welcomed ?? before),
)
</script>

<template>
  <AwayScreen v-if="!status" />
  <div v-else-if="isWelcomed" class="shell">
    <DemoBar v-if="status.isDemo" class="across" />
    <NavigationRail class="rail" :status="status" />
    <main>
      <AwayBanner />
      <StationBanners />
      <RecoveryBanners :status="status" />
      <LabBanners :status="status" :settings="settings" />
      <DataBanner v-if="isAdmin" />
      <EnrolmentBanner v-if="!isOwner" />
      <RouterView :key="route.path" />
    </main>
    <ArrivalQuestions />
  </div>
  <WelcomeScreen v-else-if="settings" :suggestion="settings.adminName" />
</template>

<style scoped>
.shell {
  display: grid;
  grid-template-columns: 184px minmax(0, 1fr);
  grid-template-rows: auto minmax(0, 1fr);
  height: 100vh;
}
.across {
  grid-column: 1 / -1;
}
.rail,
main {
  grid-row: 2;
}
main {
  display: flex;
  flex-direction: column;
  gap: 14px;
  padding: 18px 22px;
  overflow: auto;
}
</style>
