<script setup lang="ts">
import { computed, reactive, shallowRef, watch } from 'vue'
import type { EnrolmentOffer, EnrolmentOutcome, EnrolmentView } from '../../src-main/contract/enrolment'
import { DEFAULT_FOLDER } from '../../src-main/model/node'
import { optional, useAction } from '../app/action'
import { t } from '../app/i18n'
import { lab } from '../app/lab'
import { useConversation } from '../nodes/conversation'
import QuestionDialog from '../nodes/QuestionDialog.vue'
import ActionForm from '../parts/ActionForm.vue'
import CopyLine from '../parts/CopyLine.vue'
import KeyFileField from '../parts/KeyFileField.vue'
import ModalDialog from '../parts/ModalDialog.vue'
import TextField from '../parts/TextField.vue'
import EnrolmentOutcomes from './EnrolmentOutcomes.vue'
import { nodesToEnrolOn } from './nodes'

const { view } = defineProps<{ view: EnrolmentView }>()
const emit = defineEmits<{ close: [] }>()
const action = useAction()
const conversation = useConversation()
const typed = reactive({
  account: view.nodes.find(({ account }) => account)?.account ?? '',
  folder: '',
  keyFile: '',
})
const offer = shallowRef<EnrolmentOffer>()
const outcomes = shallowRef<EnrolmentOutcome[]>([])
const missing = computed(() => nodesToEnrolOn(view))
const isDone = computed(() => outcomes.value.length > 0 && outcomes.value.every(({ problem }) => !problem))
const asked = computed(() => ({ account: typed.account.trim(), folder: optional(typed.folder) }))
// The command names the account.
watch(asked, () => (offer.value = undefined))

async function enrol(): Promise<void> {
  outcomes.value = []
  // The command ends with a check of its own, after which no node would be left to ask about.
  const nodes = offer.value?.nodes.map(({ name }) => name)
  outcomes.value = await (nodes
    ? lab.call('enrolment.check', { ...asked.value, nodes })
    : lab.call('computer.enrol', { ...asked.value, keyFile: optional(typed.keyFile), ...conversation.input }))
}

async function offerCommand(): Promise<void> {
  offer.value = await lab.call('enrolment.offer', asked.value)
  outcomes.value = []
}

function close(): void {
  if (action.busy) conversation.abandon()
  emit('close')
}
</script>

<template>
  <ModalDialog :title="t(isDone ? 'enrolment.done' : 'enrolment.question')" @close="close">
    <template v-if="isDone">
      <EnrolmentOutcomes :outcomes="outcomes" />
      <div>
        <button class="primary" @click="close">{{ t('app.close') }}</button>
      </div>
    </template>
    <ActionForm v-else :action="action" :work="enrol">
      <TextField
        v-model="typed.account"
        name="account"
        :label="t('enrolment.account')"
        :hint="missing.length > 0 ? t('enrolment.accountHint', { nodes: missing.join(', ') }) : undefined"
      />
      <p class="banner warning">{{ t('enrolmentStatement', { owner: view.owner }) }}</p>
      <details>
        <summary>{{ t('enrolment.more') }}</summary>
        <div class="stack">
          <KeyFileField v-model="typed.keyFile" />
          <TextField
            v-model="typed.folder"
            name="folder"
            :label="t('nodes.folder')"
            :hint="t('nodes.folderHint')"
            :placeholder="DEFAULT_FOLDER"
          />
        </div>
      </details>
      <CopyLine v-if="offer" :label="t('enrolment.command')" :text="offer.command" />
      <EnrolmentOutcomes v-if="outcomes.length > 0" :outcomes="outcomes" />
      <p v-if="action.busy" class="muted" role="status">{{ t('enrolment.busy') }}</p>
      <template #buttons>
        <button class="primary" :disabled="action.busy">
          {{ t(offer ? 'enrolment.check' : 'enrolment.confirm') }}
        </button>
        <button type="button" @click="close">{{ t('app.cancel') }}</button>
        <span class="grow" />
        <button v-if="offer" type="button" :disabled="action.busy" @click="offer = undefined">
          {{ t('enrolment.byApp') }}
        </button>
        <button v-else type="button" :disabled="action.busy" @click="action.run(offerCommand)">
          {{ t('enrolment.byCommand') }}
        </button>
      </template>
    </ActionForm>
    <QuestionDialog
      v-if="conversation.question"
      :key="JSON.stringify(conversation.question)"
      installs-no-key
      :question="conversation.question"
      @answer="conversation.answer"
    />
  </ModalDialog>
</template>
