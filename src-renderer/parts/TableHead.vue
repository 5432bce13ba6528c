<script setup lang="ts">
import { t } from '../app/i18n'

defineProps<{ terms: string[] }>()
</script>

<template>
  <thead>
    <tr>
      <slot />
      <th v-for="term in terms" :key="term">{{ t(`terms.${term}`) }}</th>
    </tr>
  </thead>
</template>
