<script setup lang="ts">
import { Unplug } from '@lucide/vue'
import { t } from '../app/i18n'
import { useStanding } from '../app/standing'
import { useAbsence } from './absence'
import AwayButtons from './AwayButtons.vue'

const { remote } = useStanding()
const { absence, login } = useAbsence()
</script>

<template>
  <div v-if="remote && absence" class="banner warning" role="alert">
    <Unplug />
    <div class="grow">
      <strong>{{ absence.title }}</strong>
      <p>{{ absence.reason }}</p>
      <small class="muted">{{ t('away.stale') }} {{ absence.isPassing ? t('away.keepsTrying') : '' }}</small>
    </div>
    <AwayButtons :remote="remote" :action="login" />
  </div>
</template>
