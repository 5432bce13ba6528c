<script setup lang="ts">
import { FlaskConical } from '@lucide/vue'
import { t } from '../app/i18n'
import { local } from '../app/local'
</script>

<template>
  <aside class="row" :aria-label="t('demo.label')">
    <FlaskConical />
    <strong>{{ t('demo.label') }}</strong>
    <span class="grow">{{ t('demo.banner') }}</span>
    <button @click="local('switchDemo')">{{ t('demo.leave') }}</button>
  </aside>
</template>

<style scoped>
aside {
  padding: 6px 22px 6px 20px;
  border-bottom: 1px solid color-mix(in srgb, var(--warning) 50%, transparent);
  background: color-mix(in srgb, var(--warning) 16%, var(--panel));
}
svg,
strong {
  color: var(--warning);
}
</style>
