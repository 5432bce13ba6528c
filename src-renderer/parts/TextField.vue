<script setup lang="ts">
import FormField from './FormField.vue'

defineOptions({ inheritAttrs: false })
defineProps<{ name: string; label: string; hint?: string; rows?: number }>()
const text = defineModel<string>({ required: true })
</script>

<template>
  <FormField v-slot="{ control }" :name="name" :label="label" :hint="hint">
    <textarea v-if="rows" v-model="text" :rows="rows" class="code" v-bind="{ ...control, ...$attrs }" />
    <input v-else v-model="text" v-bind="{ ...control, ...$attrs }" />
    <slot />
  </FormField>
</template>
