<script setup lang="ts">
import FormField from './FormField.vue'

/** `empty` names the choice of nothing, where that is allowed. */
defineProps<{
  name: string
  label: string
  hint?: string
  options: readonly string[]
  empty?: string
  word?: (option: string) => string
}>()
const choice = defineModel<string>({ required: true })
</script>

<template>
  <FormField v-slot="{ control }" :name="name" :label="label" :hint="hint">
    <select v-model="choice" v-bind="control">
      <option v-if="empty" value="">{{ empty }}</option>
      <option v-if="choice && !options.includes(choice)">{{ choice }}</option>
      <option v-for="option in options" :key="option" :value="option">{{ word?.(option) ?? option }}</option>
    </select>
  </FormField>
</template>
