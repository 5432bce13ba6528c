<script setup lang="ts">
import type { EnrolmentOutcome } from '../../src-main/contract/enrolment'
import { say, t } from '../app/i18n'
import OutcomeNote from '../parts/OutcomeNote.vue'

defineProps<{ outcomes: EnrolmentOutcome[] }>()
</script>

<template>
  <div class="scrolls">
    <table>
      <tbody>
        <tr v-for="{ node, problem } in outcomes" :key="node">
          <td>
            <strong>{{ node }}</strong>
          </td>
          <td class="wide">
            <OutcomeNote :is-good="!problem">{{
              problem ? say(problem) : t('enrolment.enrolled')
            }}</OutcomeNote>
          </td>
        </tr>
      </tbody>
    </table>
  </div>
</template>
