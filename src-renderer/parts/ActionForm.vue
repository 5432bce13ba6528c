<script setup lang="ts">
import { provide, reactive } from 'vue'
import type { Action } from '../app/action'
import ProblemNote from './ProblemNote.vue'
import { FORM } from './form'

const { action, work } = defineProps<{ action: Action; work: () => unknown }>()
const fields = reactive(new Set<string>())
provide(FORM, { action, fields })
</script>

<template>
  <form class="stack" novalidate :aria-busy="action.busy" @submit.prevent="action.run(work)">
    <slot />
    <ProblemNote v-if="!fields.has(action.problem?.field ?? '')" :problem="action.problem" />
    <div v-if="$slots.buttons" class="row"><slot name="buttons" /></div>
  </form>
</template>
