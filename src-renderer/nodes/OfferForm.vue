<script setup lang="ts">
import { reactive, ref, watch } from 'vue'
import type { NodeView } from '../../src-main/contract/views'
import { DEFAULT_FOLDER, memoryLessReserve } from '../../src-main/model/node'
import { exactMemory, formatMemory, parseCpus, parseMemory } from '../../src-main/model/units'
import { optional, useAction } from '../app/action'
import { t } from '../app/i18n'
import { lab } from '../app/lab'
import ActionForm from '../parts/ActionForm.vue'
import CheckField from '../parts/CheckField.vue'
import TextField from '../parts/TextField.vue'

const props = defineProps<{ node: NodeView }>()
const { cpuMilli, memoryMiB, folder, dedicated, label = '', rack = '' } = props.node.settings
const typed = reactive({
  cpus: cpuMilli ? String(cpuMilli / 1000) : '',
  memory: memoryMiB ? exactMemory(memoryMiB) : '',
  ...{ folder, dedicated, label, rack },
})
const action = useAction()
const saved = ref(false)
watch(typed, () => (saved.value = false))

async function save(): Promise<void> {
  await lab.call('nodes.update', {
    name: props.node.name,
    cpuMilli: optional(typed.cpus, parseCpus),
    memoryMiB: optional(typed.memory, parseMemory),
    folder: optional(typed.folder) ?? DEFAULT_FOLDER,
    dedicated: typed.dedicated,
    label: typed.label,
    rack: typed.rack,
  })
  saved.value = true
}
</script>

<template>
  <ActionForm :action="action" :work="save">
    <div class="columns">
      <TextField
        v-model="typed.cpus"
        name="cpuMilli"
        :label="t('terms.cpus')"
        :hint="t('nodes.cpusHint')"
        :placeholder="node.machine.cores"
      />
      <TextField
        v-model="typed.memory"
        name="memoryMiB"
        :label="t('terms.memory')"
        :hint="t('nodes.memoryHint')"
        :placeholder="formatMemory(memoryLessReserve(node.machine))"
      />
      <TextField
        v-model="typed.folder"
        name="folder"
        :label="t('nodes.folder')"
        :hint="t('nodes.folderHint')"
        :placeholder="DEFAULT_FOLDER"
      />
    </div>
    <div class="columns">
      <TextField v-model="typed.label" name="label" :label="t('terms.label')" :hint="t('nodes.labelHint')" />
      <TextField v-model="typed.rack" name="rack" :label="t('terms.rack')" :hint="t('nodes.rackHint')" />
    </div>
    <CheckField v-model="typed.dedicated" :label="t('nodes.dedicated')" :hint="t('nodes.dedicatedHint')" />
    <template #buttons>
      <button class="primary" :disabled="action.busy">{{ t('app.save') }}</button>
      <span class="muted" role="status">{{ saved ? t('app.saved') : '' }}</span>
    </template>
  </ActionForm>
</template>
