<script setup lang="ts">
import { formatDuration } from '../../src-main/model/units'
import { t } from '../app/i18n'
import { useStanding } from '../app/standing'

const { labNow: now } = useStanding()
defineProps<{ at: number | undefined }>()
const STALE_MS = 10_000
</script>

<template>
  <small v-if="at && now - at > STALE_MS" class="error">{{
    t('nodes.stale', { age: formatDuration((now - at) / 1000) })
  }}</small>
</template>
