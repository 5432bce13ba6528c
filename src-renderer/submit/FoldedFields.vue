<script setup lang="ts">
import { ref, watch } from 'vue'

/** It opens when any of its `values` is set, so that nothing a job will do is hidden. */
const { values } = defineProps<{ title: string; values: unknown[] }>()
const isOpen = ref(false)
watch(
  () => values.some(Boolean),
  (isSet) => (isOpen.value ||= isSet),
  { immediate: true },
)
</script>

<template>
  <details :open="isOpen" @toggle="isOpen = ($event.target as HTMLDetailsElement).open">
    <summary>{{ title }}</summary>
    <div class="stack"><slot /></div>
  </details>
</template>
