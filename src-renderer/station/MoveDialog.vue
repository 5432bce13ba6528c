<script setup lang="ts">
import { computed, reactive, ref, watch } from 'vue'
import type { NodeView } from '../../src-main/contract/views'
import { MOVE_STEPS, type MoveStep } from '../../src-main/model/station'
import { optional, useAction } from '../app/action'
import { t } from '../app/i18n'
import { lab } from '../app/lab'
import { useStanding } from '../app/standing'
import ActionForm from '../parts/ActionForm.vue'
import ModalDialog from '../parts/ModalDialog.vue'
import ProblemNote from '../parts/ProblemNote.vue'
import SelectField from '../parts/SelectField.vue'
import StepList from '../parts/StepList.vue'
import TextField from '../parts/TextField.vue'
import RuntimeField from './RuntimeField.vue'

const PROMISES = ['key', 'boot', 'port', 'backups']
const { nodes } = defineProps<{ nodes: NodeView[] }>()
const emit = defineEmits<{ close: [] }>()
const { computer } = useStanding()
const [action, stopping] = [useAction(), useAction()]
const likeliest = nodes.find(({ settings, state }) => settings.dedicated && state === 'ready') ?? nodes[0]
const typed = reactive({ node: likeliest?.name ?? '', folder: '', runtime: '' })
const usualFolder = computed(() => nodes.find(({ name }) => name === typed.node)?.settings.folder)
const names = computed(() => nodes.map(({ name }) => name))

// It outlasts the move, to show where a refusal came.
const reached = ref<MoveStep>()
watch(
  () => computer.value?.step,
  (step) => (reached.value = step ?? reached.value),
)

async function move(): Promise<void> {
  reached.value = MOVE_STEPS[0]
  await lab.call('computer.move', {
    node: typed.node,
    folder: optional(typed.folder),
    runtime: optional(typed.runtime),
  })
  emit('close')
}

const stop = () => stopping.run(() => lab.call('computer.stopMove', {}))

function close(): void {
  if (action.busy) void stop()
  emit('close')
}
</script>

<template>
  <ModalDialog :title="t('station.move.question')" @close="close">
    <ActionForm :action="action" :work="move">
      <fieldset class="stack" :disabled="action.busy">
        <SelectField
          v-model="typed.node"
          name="station"
          :label="t('terms.node')"
          :hint="t('station.move.nodeHint')"
          :options="names"
        />
        <template v-if="!reached">
          <p>{{ t('station.move.lead', { node: typed.node }) }}</p>
          <ul class="points">
            <li v-for="promise in PROMISES" :key="promise">{{ t(`station.move.promises.${promise}`) }}</li>
          </ul>
        </template>
        <details>
          <summary>{{ t('station.move.more') }}</summary>
          <div class="stack">
            <TextField
              v-model="typed.folder"
              name="folder"
              :label="t('nodes.folder')"
              :hint="t('station.move.folderHint')"
              :placeholder="usualFolder"
            />
            <RuntimeField v-model="typed.runtime" />
          </div>
        </details>
      </fieldset>
      <StepList
        v-if="reached"
        class="steps"
        :steps="MOVE_STEPS"
        words="moveSteps"
        :step="reached"
        :state="action.problem ? 'failed' : 'busy'"
      />
      <ProblemNote :problem="stopping.problem" />
      <template #buttons>
        <button class="primary" :disabled="action.busy">{{ t('station.move.confirm') }}</button>
        <button v-if="action.busy" type="button" :disabled="reached === MOVE_STEPS.at(-1)" @click="stop">
          {{ t('app.stop') }}
        </button>
        <button v-else type="button" @click="close">{{ t('app.cancel') }}</button>
      </template>
    </ActionForm>
  </ModalDialog>
</template>

<style scoped>
.steps {
  flex-direction: column;
  align-items: start;
}
</style>
