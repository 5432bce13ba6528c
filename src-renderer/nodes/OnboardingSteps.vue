<script setup lang="ts">
import { Circle, CircleCheck, CircleDot, CircleX } from '@lucide/vue'
import { ONBOARDING_STEPS, type OnboardingStep } from '../../src-main/model/onboarding'
import { t } from '../app/i18n'

const ICONS = { done: CircleCheck, busy: CircleDot, failed: CircleX, ahead: Circle }
const { step, state } = defineProps<{ step: OnboardingStep; state: 'busy' | 'failed' | 'done' }>()

function stateAt(index: number): keyof typeof ICONS {
  const current = (ONBOARDING_STEPS as readonly string[]).indexOf(step)
  if (index === current) return state
  return index < current ? 'done' : 'ahead'
}
</script>

<template>
  <ol class="row">
    <li v-for="(name, index) in ONBOARDING_STEPS" :key="name" class="row" :class="stateAt(index)">
      <component
        :is="ICONS[stateAt(index)]"
        role="img"
        :aria-label="t(`nodes.stepStates.${stateAt(index)}`)"
      />{{ t(`steps.${name}`) }}
    </li>
  </ol>
</template>

<style scoped>
ol {
  gap: 18px;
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
