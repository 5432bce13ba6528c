<script setup lang="ts">
import { CircleMinus } from '@lucide/vue'
import { computed } from 'vue'
import type { Arrival } from '../../src-main/contract/arrivals'
import { say, t } from '../app/i18n'
import OutcomeNote from '../parts/OutcomeNote.vue'
import ProblemNote from '../parts/ProblemNote.vue'
import WarningNote from '../parts/WarningNote.vue'
import OnboardingSteps from './OnboardingSteps.vue'
import { useArrivals } from './arrivals'

/** The form shows one machine's problem beside its field, unless the screen was left meanwhile. */
defineProps<{ isProblemShown: boolean }>()
const { arrivals, shown } = useArrivals()
const inState = (wanted: Arrival['state']) => shown.value.all.filter(({ state }) => state === wanted)
const isMany = computed(() => shown.value.all.length > 1)
// Rows stay where they are while their buttons may be pressed.
const rows = computed(() =>
  shown.value.isBusy ? shown.value.all : [...new Set([...inState('failed'), ...shown.value.all])],
)
const summary = computed(() => {
  const [done, present, failed] = [
    inState('done').length,
    inState('present').length,
    inState('failed').length,
  ]
  return [
    present < shown.value.all.length && t('nodes.progress', { done, all: shown.value.all.length - present }),
    failed > 0 && t('nodes.failures', failed),
    present > 0 && t('nodes.present', present),
  ]
    .filter(Boolean)
    .join(', ')
})
</script>

<template>
  <template v-if="isMany">
    <div class="row">
      <strong role="status" class="grow">{{ summary }}</strong>
      <button v-if="shown.isBusy" type="button" @click="arrivals.stop()">{{ t('nodes.stopAll') }}</button>
      <button v-else-if="inState('failed').length > 1" type="button" @click="arrivals.run(inState('failed'))">
        {{ t('nodes.retryFailed') }}
      </button>
      <button v-if="!shown.isBusy" type="button" @click="arrivals.dismiss()">{{ t('nodes.dismiss') }}</button>
    </div>
    <table :aria-label="t('nodes.arrivals')">
      <tbody>
        <tr v-for="each in rows" :key="each.target ?? ''">
          <th scope="row">{{ each.target }}</th>
          <td class="wide">
            <p v-if="each.state === 'present'" class="row muted">
              <CircleMinus />{{ t('nodes.isPresent', { name: each.name }) }}
            </p>
            <OutcomeNote v-else-if="each.name" is-good>{{
              t('nodes.added', { name: each.name })
            }}</OutcomeNote>
            <OutcomeNote v-else-if="each.problem" :is-good="false"
              >{{ each.step && `${t(`steps.${each.step}`)}: ` }}{{ say(each.problem) }}</OutcomeNote
            >
            <p v-else-if="each.question || !each.step" class="muted">
              {{ t(each.question ? 'nodes.needsAnswer' : 'nodes.inLine') }}
            </p>
            <OnboardingSteps v-else :step="each.step" state="busy" />
            <WarningNote v-for="(warning, index) in each.warnings" :key="index" :warning="warning" />
          </td>
          <td>
            <button v-if="each.state === 'failed'" type="button" @click="arrivals.run([each])">
              {{ t('nodes.retry') }}
            </button>
            <button v-else-if="!each.name" type="button" @click="arrivals.stop([each])">
              {{ t('app.stop') }}
            </button>
          </td>
        </tr>
      </tbody>
    </table>
  </template>
  <template v-for="each in shown.all" v-else :key="each.ticket">
    <div v-if="each.step && each.state !== 'waiting'" class="row">
      <OnboardingSteps
        class="grow"
        :step="each.step"
        :state="each.state === 'present' ? 'failed' : each.state"
      />
      <button v-if="shown.isBusy" type="button" @click="arrivals.stop()">{{ t('app.stop') }}</button>
      <strong role="status">{{ each.state === 'done' ? t('nodes.added', { name: each.name }) : '' }}</strong>
    </div>
    <WarningNote v-for="(warning, index) in each.warnings" :key="index" :warning="warning" />
    <ProblemNote v-if="!isProblemShown" :problem="each.problem" />
  </template>
  <small v-if="inState('busy').some(({ step }) => step === 'logout')" class="muted">
    {{ t('nodes.logoutTakesTime') }}
  </small>
</template>

<style scoped>
th {
  font-weight: 600;
}
td > button {
  padding-block: 0;
}
</style>
