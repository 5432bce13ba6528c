<script setup lang="ts">
import { colourOf } from './holder-colours'

defineProps<{ name: string }>()
</script>

<template>
  <span><span class="swatch" :style="{ background: colourOf(name) }" /> {{ name }}</span>
</template>
