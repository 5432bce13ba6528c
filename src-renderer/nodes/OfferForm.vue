<script setup lang="ts">
import { computed, reactive, ref, watch } from 'vue'
import type { NodeView } from '../../src-main/contract/views'
import { DEFAULT_FOLDER, offerOf, reserveOf } from '../../src-main/model/node'
import { formatCpus, formatMemory, formatRate } from '../../src-main/model/units'
import { useAction } from '../app/action'
import { t } from '../app/i18n'
import { lab, useLive } from '../app/lab'
import ActionForm from '../parts/ActionForm.vue'
import CheckField from '../parts/CheckField.vue'
import SelectField from '../parts/SelectField.vue'
import TextField from '../parts/TextField.vue'
import { settingsOf, typedSettings } from './settings-draft'

const { node } = defineProps<{ node: NodeView }>()
const { data: members } = useLive('members.list', ['members'])
const typed = reactive(typedSettings(node.settings))
const action = useAction()
const saved = ref(false)
watch(typed, () => (saved.value = false))

const usual = computed(() => {
  const { machine, settings } = node
  return {
    offer: offerOf({ machine, settings: { ...settings, cpuMilli: undefined, memoryMiB: undefined } }),
    reserve: reserveOf({ machine, settings: { ...settings, reserveMemoryMiB: undefined } }),
  }
})

async function save(): Promise<void> {
  await lab.call('nodes.update', { name: node.name, ...settingsOf(typed, node.settings) })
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
        :placeholder="formatCpus(usual.offer.cpuMilli)"
      />
      <TextField
        v-model="typed.memory"
        name="memoryMiB"
        :label="t('terms.memory')"
        :hint="t('nodes.memoryHint')"
        :placeholder="formatMemory(usual.offer.memoryMiB)"
      />
      <TextField v-model="typed.label" name="label" :label="t('terms.label')" :hint="t('nodes.labelHint')" />
      <TextField v-model="typed.rack" name="rack" :label="t('terms.rack')" :hint="t('nodes.rackHint')" />
    </div>
    <CheckField v-model="typed.dedicated" :label="t('nodes.dedicated')" :hint="t('nodes.dedicatedHint')" />
    <details :open="!node.settings.dedicated">
      <summary>{{ t('nodes.desk') }}</summary>
      <div class="columns">
        <SelectField
          v-model="typed.owner"
          name="owner"
          :label="t('nodes.owner')"
          :hint="t('nodes.ownerHint')"
          :options="members?.map(({ name }) => name) ?? []"
          :empty="t('nodes.noOwner')"
        />
        <TextField
          v-model="typed.hours"
          name="workingHours"
          :label="t('nodes.hours')"
          :hint="t('nodes.hoursHint')"
          :placeholder="t('nodes.noHours')"
        />
        <TextField
          v-model="typed.reserveCpus"
          name="reserveCpuMilli"
          :label="t('nodes.reserveCpus')"
          :hint="t('nodes.reserveHint')"
          placeholder="0"
        />
        <TextField
          v-model="typed.reserveMemory"
          name="reserveMemoryMiB"
          :label="t('nodes.reserveMemory')"
          :hint="t('nodes.reserveMemoryHint')"
          :placeholder="formatMemory(usual.reserve.memoryMiB)"
        />
      </div>
    </details>
    <details>
      <summary>{{ t('nodes.moreSettings') }}</summary>
      <div class="stack">
        <div class="columns">
          <TextField
            v-model="typed.folder"
            name="folder"
            :label="t('nodes.folder')"
            :hint="t('nodes.folderHint')"
            :placeholder="DEFAULT_FOLDER"
          />
          <TextField
            v-model="typed.diskRate"
            name="diskRate"
            :label="t('terms.diskRate')"
            :hint="t('nodes.rateHint')"
            :placeholder="formatRate(node.machine.diskRate)"
          />
          <TextField
            v-model="typed.networkRate"
            name="networkRate"
            :label="t('terms.networkRate')"
            :hint="t('nodes.rateHint')"
            :placeholder="formatRate(node.machine.networkRate)"
          />
        </div>
        <CheckField v-model="typed.pinning" :label="t('nodes.pinning')" :hint="t('nodes.pinningHint')" />
      </div>
    </details>
    <template #buttons>
      <button class="primary" :disabled="action.busy">{{ t('app.save') }}</button>
      <span class="muted" role="status">{{ saved ? t('app.saved') : '' }}</span>
    </template>
  </ActionForm>
</template>
