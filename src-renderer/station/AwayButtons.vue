<script setup lang="ts">
import { ref } from 'vue'
import type { RemoteView } from '../../src-main/contract/computer'
import type { Action } from '../app/action'
import { t } from '../app/i18n'
import { lab } from '../app/lab'
import { useConversation } from '../nodes/conversation'
import QuestionDialog from '../nodes/QuestionDialog.vue'
import LeaveButton from './LeaveButton.vue'
import TakeOverDialog from './TakeOverDialog.vue'

defineProps<{ remote: RemoteView; action: Action }>()
const conversation = useConversation()
const isTakingOver = ref(false)
const logIn = () => lab.call('computer.reconnect', conversation.input)
</script>

<template>
  <div class="row">
    <button :disabled="action.busy" @click="action.run(logIn)">
      {{ t(action.busy ? 'away.loggingIn' : 'away.logIn') }}
    </button>
    <button v-if="remote.station" class="danger" @click="isTakingOver = true">
      {{ t('station.takeOver.button') }}
    </button>
    <LeaveButton v-else />
    <TakeOverDialog
      v-if="isTakingOver && remote.station"
      :station="remote.station"
      @close="isTakingOver = false"
    />
    <QuestionDialog
      v-if="conversation.question"
      installs-no-key
      :question="conversation.question"
      @answer="conversation.answer"
    />
  </div>
</template>
