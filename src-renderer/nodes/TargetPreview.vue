<script setup lang="ts">
import { t } from '../app/i18n'

defineProps<{ targets: string[] }>()
</script>

<template>
  <ul v-if="targets.length > 0" class="row wrap" :aria-label="t('nodes.toAdd')">
    <li class="muted" aria-hidden="true">{{ t('nodes.toAdd') }}:</li>
    <li v-for="target in targets" :key="target" class="code">{{ target }}</li>
  </ul>
</template>

<style scoped>
ul {
  gap: 2px 14px;
  margin: 0;
  padding: 0;
  list-style: none;
}
</style>
