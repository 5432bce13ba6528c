<script setup lang="ts">
import { formatDuration } from '../../src-main/model/units'
import { useStanding } from '../app/standing'

const { labNow: now } = useStanding()
defineProps<{ from: number | null; to?: number | null }>()
</script>

<template>
  <span v-if="from !== null">{{ formatDuration(((to ?? now) - from) / 1000) }}</span>
</template>
