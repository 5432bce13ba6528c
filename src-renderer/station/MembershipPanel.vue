<script setup lang="ts">
import { t } from '../app/i18n'
import { useStanding } from '../app/standing'
import LabAddress from './LabAddress.vue'
import LeaveButton from './LeaveButton.vue'

const { ownName, isAdmin, station } = useStanding()
</script>

<template>
  <section class="panel stack narrow" :aria-label="t('membership.title')">
    <h2>{{ t('membership.title') }}</h2>
    <p>{{ t(isAdmin ? 'membership.asAdmin' : 'membership.asMember', { name: ownName }) }}</p>
    <LabAddress v-if="station" :address="station.address" />
    <div><LeaveButton /></div>
  </section>
</template>
