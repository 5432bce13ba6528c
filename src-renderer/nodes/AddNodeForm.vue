<script setup lang="ts">
import { Laptop } from '@lucide/vue'
import { reactive, ref } from 'vue'
import { DEFAULT_FOLDER } from '../../src-main/model/node'
import { parsePort } from '../../src-main/model/onboarding'
import { optional, useAction } from '../app/action'
import { t } from '../app/i18n'
import { lab, useLive } from '../app/lab'
import { local } from '../app/local'
import ActionForm from '../parts/ActionForm.vue'
import CheckField from '../parts/CheckField.vue'
import TextField from '../parts/TextField.vue'
import OnboardingSteps from './OnboardingSteps.vue'
import QuestionDialog from './QuestionDialog.vue'
import { useConversation } from './conversation'

const action = useAction()
const conversation = useConversation()
const { data: status } = useLive('lab.status', ['nodes'])
const typed = reactive({ target: '', port: '', keyFile: '', name: '', folder: '', dedicated: false })
const added = ref('')

async function add(target: string | null): Promise<void> {
  added.value = ''
  conversation.step = undefined
  const { name } = await lab.call('nodes.add', {
    target,
    port: optional(typed.port, parsePort),
    keyFile: optional(typed.keyFile),
    name: optional(typed.name),
    folder: optional(typed.folder),
    dedicated: typed.dedicated,
    ...conversation.input,
  })
  added.value = name
  // The rest usually holds for the next machine too.
  Object.assign(typed, { target: '', name: '' })
}

async function chooseKeyFile(): Promise<void> {
  typed.keyFile = (await local('chooseKeyFile')) ?? typed.keyFile
}
</script>

<template>
  <ActionForm :action="action" :work="() => add(typed.target)">
    <TextField
      v-model="typed.target"
      name="target"
      :label="t('nodes.target')"
      :hint="t('nodes.targetHint')"
      placeholder="user@host"
    >
      <button class="primary" :disabled="action.busy">{{ t('nodes.add') }}</button>
      <button
        v-if="status?.canUseThisComputer"
        type="button"
        :disabled="action.busy"
        @click="action.run(() => add(null))"
      >
        <Laptop />{{ t('nodes.useThisComputer') }}
      </button>
    </TextField>
    <details>
      <summary>{{ t('nodes.more') }}</summary>
      <div class="stack">
        <div class="columns">
          <TextField v-model="typed.port" name="port" :label="t('nodes.port')" placeholder="22" />
          <TextField
            v-model="typed.name"
            name="name"
            :label="t('terms.name')"
            :placeholder="t('nodes.itsHostName')"
          />
          <TextField
            v-model="typed.folder"
            name="folder"
            :label="t('nodes.folder')"
            :placeholder="DEFAULT_FOLDER"
          />
        </div>
        <TextField
          v-model="typed.keyFile"
          name="keyFile"
          :label="t('nodes.keyFile')"
          :placeholder="t('nodes.usualKeys')"
        >
          <button type="button" @click="chooseKeyFile">{{ t('submit.browse') }}</button>
        </TextField>
        <CheckField
          v-model="typed.dedicated"
          :label="t('nodes.dedicated')"
          :hint="t('nodes.dedicatedHint')"
        />
      </div>
    </details>
    <div v-if="conversation.step" class="row">
      <OnboardingSteps
        class="grow"
        :step="conversation.step"
        :state="action.busy ? 'busy' : added ? 'done' : 'failed'"
      />
      <button v-if="action.busy" type="button" @click="conversation.abandon">{{ t('app.stop') }}</button>
      <strong role="status">{{ added && t('nodes.added', { name: added }) }}</strong>
    </div>
  </ActionForm>
  <QuestionDialog
    v-if="conversation.question"
    :question="conversation.question"
    @answer="conversation.answer"
  />
</template>
