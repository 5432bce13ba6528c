<script setup lang="ts">
import { reactive } from 'vue'
import { optional, useAction } from '../app/action'
import { t } from '../app/i18n'
import { lab } from '../app/lab'
import { useConversation } from '../nodes/conversation'
import QuestionDialog from '../nodes/QuestionDialog.vue'
import ActionForm from '../parts/ActionForm.vue'
import KeyFileField from '../parts/KeyFileField.vue'
import TextField from '../parts/TextField.vue'

const action = useAction()
const conversation = useConversation()
const typed = reactive({ target: '', keyFile: '' })
const join = () =>
  lab.call('computer.join', {
    target: typed.target.trim(),
    keyFile: optional(typed.keyFile),
    ...conversation.input,
  })
</script>

<template>
  <ActionForm :action="action" :work="join" :aria-label="t('membership.join.title')">
    <h2>{{ t('membership.join.title') }}</h2>
    <TextField
      v-model="typed.target"
      name="target"
      :label="t('membership.address')"
      :hint="t('membership.join.hint')"
      placeholder="user@host[:port]"
    />
    <details>
      <summary>{{ t('membership.join.more') }}</summary>
      <KeyFileField v-model="typed.keyFile" />
    </details>
    <QuestionDialog
      v-if="conversation.question"
      installs-no-key
      :question="conversation.question"
      @answer="conversation.answer"
    />
    <template #buttons>
      <button :disabled="action.busy">
        {{ t(action.busy ? 'membership.join.joining' : 'membership.join.button') }}
      </button>
      <button v-if="action.busy" type="button" @click="conversation.abandon">{{ t('app.stop') }}</button>
    </template>
  </ActionForm>
</template>
