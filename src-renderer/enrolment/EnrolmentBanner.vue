<script setup lang="ts">
import { KeyRound } from '@lucide/vue'
import { computed, ref } from 'vue'
import { t } from '../app/i18n'
import { useLive } from '../app/lab'
import { useStanding } from '../app/standing'
import EnrolDialog from './EnrolDialog.vue'

const { remote } = useStanding()
const { data: view } = useLive('enrolment.show', ['members', 'offers'])
const isEnrolling = ref(false)
const hasNowhere = computed(
  () => view.value?.nodes.length && view.value.nodes.every(({ account, isShared }) => !account && !isShared),
)
</script>

<template>
  <div v-if="hasNowhere && !remote?.problem" class="banner" role="status">
    <KeyRound /><span class="grow">{{ t('enrolment.nowhere') }}</span>
    <button class="primary" @click="isEnrolling = true">{{ t('enrolment.button') }}</button>
  </div>
  <EnrolDialog v-if="isEnrolling && view" :view="view" @close="isEnrolling = false" />
</template>
