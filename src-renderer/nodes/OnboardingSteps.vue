<script setup lang="ts">
import { computed } from 'vue'
import { ONBOARDING_STEPS, type OnboardingStep } from '../../src-main/model/onboarding'
import StepList, { type StepState } from '../parts/StepList.vue'

const { step } = defineProps<{ step: OnboardingStep; state: StepState }>()
const steps = computed(() => [...ONBOARDING_STEPS, ...(step === 'logout' ? [step] : [])])
</script>

<template>
  <StepList :steps="steps" words="steps" :step="step" :state="state" />
</template>
