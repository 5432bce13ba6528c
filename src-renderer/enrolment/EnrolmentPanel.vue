<script setup lang="ts">
import { computed, ref } from 'vue'
import { t } from '../app/i18n'
import { lab, useLive } from '../app/lab'
import ConfirmDialog from '../parts/ConfirmDialog.vue'
import OutcomeNote from '../parts/OutcomeNote.vue'
import WarningNote from '../parts/WarningNote.vue'
import EnrolDialog from './EnrolDialog.vue'
import { nodesToEnrolOn } from './nodes'

const { data: view } = useLive('enrolment.show', ['members', 'offers', 'nodes'])
const enrolled = computed(
  () => view.value?.nodes.filter(({ account }) => account).map(({ name }) => name) ?? [],
)
const isEnrolling = ref(false)
const leaving = ref<string[]>()
</script>

<template>
  <section v-if="view" class="panel stack narrow" :aria-label="t('enrolment.title')">
    <h2>{{ t('enrolment.title') }}</h2>
    <p class="muted">{{ t('enrolment.lead') }}</p>
    <table>
      <tbody>
        <tr v-for="{ name, account, isShared, problem } in view.nodes" :key="name">
          <td>
            <strong>{{ name }}</strong>
          </td>
          <td class="wide">
            <OutcomeNote v-if="account" is-good>{{ t('enrolment.enrolledAs', { account }) }}</OutcomeNote>
            <p v-else class="muted">{{ t(isShared ? 'enrolment.shared' : 'enrolment.notEnrolled') }}</p>
            <WarningNote v-if="problem" :warning="problem" />
          </td>
          <td>
            <a v-if="account" href="#" class="error" @click.prevent="leaving = [name]">{{
              t('enrolment.withdraw.confirm')
            }}</a>
          </td>
        </tr>
      </tbody>
    </table>
    <div class="row">
      <button :disabled="nodesToEnrolOn(view).length === 0" @click="isEnrolling = true">
        {{ t('enrolment.button') }}
      </button>
      <button v-if="enrolled.length > 1" class="danger" @click="leaving = enrolled">
        {{ t('enrolment.withdraw.all') }}
      </button>
    </div>

    <EnrolDialog v-if="isEnrolling" :view="view" @close="isEnrolling = false" />
    <ConfirmDialog
      v-if="leaving"
      :title="t('enrolment.withdraw.question', { name: leaving[0] }, leaving.length)"
      :confirm="t('enrolment.withdraw.confirm')"
      :work="() => lab.call('enrolment.withdraw', { nodes: leaving })"
      @close="leaving = undefined"
    >
      <p>{{ t('enrolment.withdraw.lead') }}</p>
    </ConfirmDialog>
  </section>
</template>
