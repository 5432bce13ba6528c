<script setup lang="ts">
import { computed, reactive, ref } from 'vue'
import type { Choices, Question } from '../../src-main/model/onboarding'
import { t } from '../app/i18n'
import CheckField from '../parts/CheckField.vue'
import ModalDialog from '../parts/ModalDialog.vue'
import TextField from '../parts/TextField.vue'

/** `more` are further new host keys, to be confirmed with the first. */
const { question, more = [] } = defineProps<{
  question: Question
  more?: Question[]
  isOneOfMany?: boolean
  /** The login is not one with which a node is added. */
  installsNoKey?: boolean
}>()
defineEmits<{ answer: [answer: string | null, choices?: Choices]; stop: [] }>()
const secret = ref('')
const choices = reactive({ share: true, remember: false })
const keys = computed(() => [question, ...more].filter((each) => 'fingerprint' in each))
const confirm = computed(() => ['logIn', 'trust'][keys.value.length] ?? 'trustAll')
</script>

<template>
  <ModalDialog
    :title="t(`questions.${more.length > 0 ? 'newHostKeys' : question.kind}`)"
    @close="$emit('answer', null)"
  >
    <form class="stack" @submit.prevent="$emit('answer', secret, { ...choices })">
      <template v-if="'fingerprint' in question">
        <p>{{ more.length > 0 ? t('questions.severalAreNew', keys.length) : t('question', { question }) }}</p>
        <dl v-if="more.length > 0" class="scrolls">
          <template v-for="({ host, fingerprint }, index) in keys" :key="index">
            <dt>{{ host }}</dt>
            <dd class="code">{{ fingerprint }}</dd>
          </template>
        </dl>
        <p v-else class="code banner" :class="{ danger: question.kind === 'changedHostKey' }">
          {{ question.fingerprint }}
        </p>
        <small class="muted">{{ t('questions.howToCheck') }}</small>
      </template>
      <template v-else-if="question.kind === 'prompt'">
        <p>{{ t('question', { question }) }}</p>
        <TextField
          v-model="secret"
          name="secret"
          :type="question.echo ? 'text' : 'password'"
          :label="question.text"
          :hint="t('questions.usedOnce')"
        />
      </template>
      <template v-else>
        <TextField
          v-model="secret"
          name="secret"
          type="password"
          :label="t('question', { question })"
          :hint="t(installsNoKey ? 'questions.inMemory' : 'questions.notKept')"
        />
        <CheckField
          v-if="question.kind === 'password' && question.canShare"
          v-model="choices.share"
          :label="t('questions.share')"
          :hint="t('questions.shareHint')"
        />
        <CheckField
          v-if="question.canRemember"
          v-model="choices.remember"
          :label="t('questions.remember')"
          :hint="t('questions.rememberHint')"
        />
      </template>
      <div class="row">
        <button class="primary">{{ t(`questions.${confirm}`) }}</button>
        <button type="button" :autofocus="question.kind === 'changedHostKey'" @click="$emit('answer', null)">
          {{ t(isOneOfMany ? 'questions.skip' : 'app.cancel') }}
        </button>
        <button v-if="isOneOfMany" type="button" @click="$emit('stop')">{{ t('nodes.stopAll') }}</button>
      </div>
    </form>
  </ModalDialog>
</template>

<style scoped>
/* A server lays out its own prompts, such as a menu of ways to get a code. */
form :deep(.field > label) {
  white-space: pre-wrap;
  overflow-wrap: anywhere;
}
dt {
  font-weight: 600;
}
dd {
  margin-bottom: 6px;
}
</style>
