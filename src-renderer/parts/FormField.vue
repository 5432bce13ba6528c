<script setup lang="ts">
import { computed, inject, useId, useTemplateRef, watch, watchEffect } from 'vue'
import { say } from '../app/i18n'
import { FORM } from './form'

const { name } = defineProps<{ name: string; label: string; hint?: string }>()
const id = useId()
const root = useTemplateRef('root')
const form = inject(FORM, undefined)
watchEffect((onCleanup) => {
  const held = name
  form?.fields.add(held)
  onCleanup(() => form?.fields.delete(held))
})

const problem = computed(() => (form?.action.problem?.field === name ? form.action.problem : undefined))
const control = computed(() => ({
  id,
  'aria-invalid': Boolean(problem.value),
  'aria-describedby': `${id}-note`,
}))

watch(
  problem,
  (current) => {
    if (!current) return
    root.value?.closest('details')?.setAttribute('open', '')
    document.getElementById(id)?.focus()
  },
  { flush: 'post' },
)
</script>

<template>
  <div ref="root" class="field">
    <label :for="id">{{ label }}</label>
    <div class="row"><slot :control="control" /></div>
    <p v-if="problem" :id="`${id}-note`" class="error" role="alert">{{ say(problem) }}</p>
    <p v-else-if="hint" :id="`${id}-note`" class="muted">{{ hint }}</p>
  </div>
</template>

<style scoped>
.field {
  display: flex;
  flex-direction: column;
  gap: 4px;
  min-width: 0;
}
label {
  font-weight: 600;
}
p {
  font-size: 12px;
  white-space: pre-line;
}
.row > :slotted(:is(input, select, textarea)) {
  flex: 1;
  width: 0;
}
</style>
