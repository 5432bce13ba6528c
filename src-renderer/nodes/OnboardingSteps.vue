<script setup lang="ts">
import { Circle, CircleCheck, CircleDot, CircleX } from '@lucide/vue'
import { computed } from 'vue'
import { ONBOARDING_STEPS, type OnboardingStep } from '../../src-main/model/onboarding'
import { t } from '../app/i18n'

const ICONS = { done: CircleCheck, busy: CircleDot, failed: CircleX, ahead: Circle }
const { step, state } = defineProps<{ step: OnboardingStep; state: 'busy' | 'failed' | 'done' }>()

const steps = computed<OnboardingStep[]>(() => [...ONBOARDING_STEPS, ...(step === 'logout' ? [step] : [])])

function stateAt(index: number): keyof typeof ICONS {
  const current = steps.value.indexOf(step)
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
      />{{ t(`steps.${name}`) }}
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
