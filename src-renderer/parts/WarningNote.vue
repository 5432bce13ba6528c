<script setup lang="ts">
import { TriangleAlert } from '@lucide/vue'
import type { Notice } from '../../src-main/model/notices'
import { say } from '../app/i18n'

defineProps<{ warning: Notice }>()
</script>

<template>
  <small><TriangleAlert />{{ say(warning) }}</small>
</template>

<style scoped>
small {
  display: flex;
  gap: 4px;
  color: var(--warning);
}
</style>
