<script setup lang="ts">
import { ref } from 'vue'

const props = defineProps<{ title: string; open?: boolean }>()
// Nothing inside is drawn until it is opened, which keeps typing quick in a large tree.
const isOpen = ref(props.open)
</script>

<template>
  <details :open="isOpen" @toggle="isOpen = $event.newState === 'open'">
    <summary>{{ title }}</summary>
    <div v-if="isOpen" class="stack"><slot /></div>
  </details>
</template>
