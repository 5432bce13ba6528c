<script setup lang="ts">
import { Circle, CircleCheck, CircleDot, CircleX } from '@lucide/vue'
import { t } from '../app/i18n'

export type StepState = 'busy' | 'failed' | 'done'

const ICONS = { done: CircleCheck, busy: CircleDot, failed: CircleX, ahead: Circle }
/** `words` is the key of the messages that name the steps, and `state` is that of `step`. */
const { steps, step, state } = defineProps<{
  steps: readonly string[]
  words: string
  step: string
  state: StepState
}>()

function stateAt(index: number): keyof typeof ICONS {
  const current = steps.indexOf(step)
  if (index === current) return state
  return index < current ? 'done' : 'ahead'
}
</script>

<template>
  <ol class="row wrap">
    <li v-for="(name, index) in steps" :key="name" class="row" :class="stateAt(index)">
      <component
        :is="ICONS[stateAt(index)]"
        role="img"
        :aria-label="t(`nodes.stepStates.${stateAt(index)}`)"
      />{{ t(`${words}.${name}`) }}
    </li>
  </ol>
</template>

<style scoped>
ol {
  gap: 2px 18px;
  margin: 0;
  padding: 0;
}
li {
  gap: 5px;
}
.done {
  color: var(--good);
}
.busy {
  color: var(--accent);
  font-weight: 600;
}
.failed {
  color: var(--danger);
}
.ahead {
  color: var(--muted);
}
</style>
