<script setup lang="ts">
import { ref } from 'vue'
import type { Question } from '../../src-main/model/onboarding'
import { t } from '../app/i18n'
import ModalDialog from '../parts/ModalDialog.vue'
import TextField from '../parts/TextField.vue'

defineProps<{ question: Question }>()
defineEmits<{ answer: [answer: string | null] }>()
const secret = ref('')
</script>

<template>
  <ModalDialog :title="t(`questions.${question.kind}`)" @close="$emit('answer', null)">
    <form class="stack" @submit.prevent="$emit('answer', secret)">
      <template v-if="'fingerprint' in question">
        <p>{{ t('question', { question }) }}</p>
        <p class="code banner" :class="{ danger: question.kind === 'changedHostKey' }">
          {{ question.fingerprint }}
        </p>
        <small class="muted">{{ t('questions.howToCheck') }}</small>
      </template>
      <TextField
        v-else
        v-model="secret"
        name="secret"
        type="password"
        :label="t('question', { question })"
        :hint="t('questions.notKept')"
      />
      <div class="row">
        <button class="primary">
          {{ t('fingerprint' in question ? 'questions.trust' : 'questions.logIn') }}
        </button>
        <button type="button" :autofocus="question.kind === 'changedHostKey'" @click="$emit('answer', null)">
          {{ t('app.cancel') }}
        </button>
      </div>
    </form>
  </ModalDialog>
</template>
