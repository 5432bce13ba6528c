<script setup lang="ts">
import logo from '../../resources/icon.svg'
import { t } from '../app/i18n'
import { useStanding } from '../app/standing'
import ProblemNote from '../parts/ProblemNote.vue'
import { useAbsence } from './absence'
import AwayButtons from './AwayButtons.vue'

const { remote, refusal } = useStanding()
const { absence, login } = useAbsence()
</script>

<template>
  <main v-if="remote || refusal" class="panel stack">
    <img :src="logo" alt="" />
    <ProblemNote v-if="!remote" :problem="refusal" />
    <template v-else-if="absence">
      <h1>{{ absence.title }}</h1>
      <p class="banner warning" role="alert">
        <span class="grow">{{ absence.reason }}</span>
      </p>
      <p v-if="absence.isPassing" class="muted">{{ t('away.keepsTrying') }}</p>
      <AwayButtons :remote="remote" :action="login" />
    </template>
    <h1 v-else role="status">
      {{ t('away.connecting', { place: remote.station?.node ?? remote.address }) }}
    </h1>
  </main>
</template>

<style scoped>
main {
  width: 560px;
  margin: 16vh auto 0;
  padding: 28px;
}
img {
  width: 48px;
}
</style>
