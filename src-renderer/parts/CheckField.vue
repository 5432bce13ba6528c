<script setup lang="ts">
defineProps<{ label: string; hint?: string }>()
const checked = defineModel<boolean>({ required: true })
</script>

<template>
  <label class="choice">
    <input v-model="checked" type="checkbox" />
    <span>
      <strong>{{ label }}</strong>
      <small v-if="hint" class="muted">{{ hint }}</small>
    </span>
  </label>
</template>
