<script setup lang="ts">
import { t } from '../app/i18n'
import CopyButton from './CopyButton.vue'

defineProps<{ label: string; text: string }>()
</script>

<template>
  <div role="group" :aria-label="label">
    <small class="muted">{{ label }}</small>
    <div class="row">
      <code class="code grow">{{ text }}</code>
      <CopyButton :text="text" :label="t('app.copy')" />
    </div>
  </div>
</template>

<style scoped>
.row {
  align-items: start;
}
code {
  max-height: 84px;
  overflow: auto;
  padding: 7px 10px;
  border-radius: 6px;
  background: var(--hover);
}
</style>
