<script setup lang="ts">
import { RouterLink } from 'vue-router'
import { t } from '../app/i18n'
import { useStanding } from '../app/standing'
import LabAddress from '../station/LabAddress.vue'

const { station } = useStanding()
</script>

<template>
  <section class="panel stack" :aria-label="t('members.connecting')">
    <h2>{{ t('members.connecting') }}</h2>
    <div v-if="station" class="stack narrow">
      <p class="muted">{{ t('members.connectingLead') }}</p>
      <LabAddress :address="station.address" />
    </div>
    <div v-else class="row">
      <p class="muted grow">{{ t('members.needsStation') }}</p>
      <RouterLink to="/settings?move" class="button">{{ t('station.move.button') }}</RouterLink>
    </div>
  </section>
</template>
