<script setup lang="ts">
import { computed, onMounted, onUnmounted, reactive, ref, shallowRef, watch } from 'vue'
import type { MachineChange, Trial } from '../../../src-main/contract/replay'
import { copyOf } from '../../../src-main/model/queues/edits'
import { parseCpus, parseInteger, parseMemory } from '../../../src-main/model/units'
import { useAction } from '../../app/action'
import { formatMoment, say, t } from '../../app/i18n'
import { lab, useLive } from '../../app/lab'
import ActionForm from '../../parts/ActionForm.vue'
import ModalDialog from '../../parts/ModalDialog.vue'
import SelectField from '../../parts/SelectField.vue'
import TextField from '../../parts/TextField.vue'
import { useQueues } from '../context'
import TrialTable from './TrialTable.vue'

const emit = defineEmits<{ close: [] }>()
const { shown } = useQueues()
const { data: nodes } = useLive('nodes.list', ['offers'])
const action = useAction()
const trial = shallowRef<Trial>()

/** Empty, `add`, or a kind and a node's name. */
const choice = ref('')
const size = reactive({ cpus: '16', memory: '64G', gpus: '0' })
const choices = computed(() => [
  'add',
  ...['copy', 'remove'].flatMap((kind) => (nodes.value ?? []).map(({ name }) => `${kind}:${name}`)),
])
const partsOf = (option: string) => option.split(':') as [MachineChange['kind'], string]
const wordFor = (option: string) => t(`trial.machine.${partsOf(option)[0]}`, { node: partsOf(option)[1] })
// Figures must never stand beside a choice that they are not for.
watch([choice, size], () => (trial.value = undefined))

function machineChange(): MachineChange | undefined {
  if (choice.value === '') return undefined
  const [kind, node] = partsOf(choice.value)
  if (kind !== 'add') return { kind, node }
  return {
    kind,
    cpuMilli: parseCpus(size.cpus, 'machine.cpuMilli'),
    memoryMiB: parseMemory(size.memory, 'machine.memoryMiB'),
    gpus: parseInteger(size.gpus, 'machine.gpus'),
  }
}

async function replay(): Promise<void> {
  trial.value = undefined
  trial.value = await lab.call('queues.try', { plan: copyOf(shown.value.plan), machine: machineChange() })
}

function stop(): void {
  // A controller that is away has no replay to stop.
  if (action.busy) lab.call('queues.stopTrying', {}).catch(() => {})
}

onMounted(() => action.run(replay))
onUnmounted(stop)
</script>

<template>
  <ModalDialog :title="t('trial.title')" wide @close="emit('close')">
    <ActionForm :action="action" :work="replay">
      <p class="muted">{{ t('trial.lead') }}</p>
      <fieldset class="row" :disabled="action.busy">
        <SelectField
          v-model="choice"
          class="machines"
          name="machine"
          :label="t('trial.machines')"
          :options="choices"
          :empty="t('trial.machine.same')"
          :word="wordFor"
        />
        <template v-if="choice === 'add'">
          <TextField v-model="size.cpus" name="machine.cpuMilli" :label="t('trial.cpus')" />
          <TextField v-model="size.memory" name="machine.memoryMiB" :label="t('trial.memory')" />
          <TextField v-model="size.gpus" name="machine.gpus" :label="t('trial.gpus')" />
        </template>
        <button class="primary">{{ t('trial.replay') }}</button>
      </fieldset>
      <p v-if="action.busy" class="row" role="status">
        {{ t('trial.replaying') }}<button type="button" @click="stop">{{ t('trial.stop') }}</button>
      </p>
    </ActionForm>
    <template v-if="trial">
      <TrialTable :trial="trial" />
      <p v-for="({ why, jobs }, index) in trial.reasons" :key="index" class="reason small">
        {{ t('trial.notRun', jobs) }} {{ say(why) }}
      </p>
      <p class="muted small">
        {{ t('trial.replayed', { from: formatMoment(trial.from) }) }} {{ t('trial.leftOut') }}
        {{ trial.tasksLeftOut > 0 ? t('trial.neverStarted', trial.tasksLeftOut) : '' }}
      </p>
    </template>
    <div>
      <button @click="emit('close')">{{ t('app.close') }}</button>
    </div>
  </ModalDialog>
</template>

<style scoped>
fieldset {
  align-items: flex-start;
  margin: 0;
  padding: 0;
  border: 0;
}
fieldset > :deep(.field) {
  flex: 0 1 130px;
}
fieldset > :deep(.field.machines) {
  flex-basis: 260px;
}
fieldset > button {
  margin-top: calc(1lh + 4px);
}
.reason {
  color: var(--warning);
}
.small {
  font-size: 12px;
}
</style>
