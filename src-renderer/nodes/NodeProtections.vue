<script setup lang="ts">
import { CircleCheck, CircleDashed, CircleMinus, Eye } from '@lucide/vue'
import type { Protection } from '../../src-main/model/protections'
import { t } from '../app/i18n'

defineProps<{ protections: Protection[] }>()
const ICONS = { enforced: CircleCheck, partly: CircleDashed, accounted: Eye, off: CircleMinus }
</script>

<template>
  <table :aria-label="t('nodes.protections')">
    <tbody>
      <tr v-for="protection in protections" :key="protection.subject">
        <th scope="row">{{ t('protection.subject', { protection }) }}</th>
        <td>
          <span class="row" :class="protection.level"
            ><component :is="ICONS[protection.level]" />{{ t('protection.level', { protection }) }}</span
          >
        </td>
        <td class="wide muted">{{ t('protection.how', { protection }) }}</td>
      </tr>
    </tbody>
  </table>
</template>

<style scoped>
th {
  font-weight: 600;
}
.enforced {
  color: var(--good);
}
.partly {
  color: var(--warning);
}
</style>
