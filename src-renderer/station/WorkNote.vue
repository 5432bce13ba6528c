<script setup lang="ts">
import { Hourglass } from '@lucide/vue'
import { t } from '../app/i18n'
import { useStanding } from '../app/standing'

const { computer } = useStanding()
</script>

<template>
  <p v-if="computer?.work" class="banner" role="status">
    <Hourglass />{{ t(`station.work.${computer.work}`) }}
  </p>
</template>
