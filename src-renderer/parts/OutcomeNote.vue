<script setup lang="ts">
import { CircleCheck, CircleX } from '@lucide/vue'

defineProps<{ isGood: boolean }>()
</script>

<template>
  <p class="row" :class="isGood ? 'good' : 'error'">
    <component :is="isGood ? CircleCheck : CircleX" /><span class="grow"><slot /></span>
  </p>
</template>

<style scoped>
.good {
  color: var(--good);
}
</style>
