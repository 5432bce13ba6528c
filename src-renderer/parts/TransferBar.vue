<script setup lang="ts">
import { formatBytes } from '../../src-main/model/units'
import { t } from '../app/i18n'
import type { Transfer } from '../app/local'

defineProps<{ transfer: Transfer; label: string }>()
</script>

<template>
  <div v-if="transfer.progress" class="row grow">
    <progress
      class="grow"
      :aria-label="label"
      :max="transfer.progress.total"
      :value="transfer.progress.total ? transfer.progress.done : undefined"
    />
    <span v-if="transfer.progress.total" class="muted">
      {{
        t('files.progress', {
          done: formatBytes(transfer.progress.done),
          total: formatBytes(transfer.progress.total),
        })
      }}
    </span>
    <button type="button" @click="transfer.stop()">{{ t('app.stop') }}</button>
  </div>
</template>

<style scoped>
progress {
  accent-color: var(--accent);
}
</style>
