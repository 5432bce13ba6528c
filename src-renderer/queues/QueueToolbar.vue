<script setup lang="ts">
import { Download, History, Pencil, Upload } from '@lucide/vue'
import { ref, shallowRef, useTemplateRef } from 'vue'
import { applyPreset, PRESETS, type Preset } from '../../src-main/model/queues/edits'
import { t } from '../app/i18n'
import { useStanding } from '../app/standing'
import { useQueues } from './context'
import ExportDialog from './dialogs/ExportDialog.vue'
import HistoryDialog from './dialogs/HistoryDialog.vue'
import ImportDialog from './dialogs/ImportDialog.vue'

const { isEditing, label, labels, edit, propose } = useQueues()
const { isAdmin } = useStanding()
const dialog = ref<'export' | 'history'>()
const file = shallowRef<File>()
const picker = useTemplateRef('picker')

function takeFile(): void {
  file.value = picker.value?.files?.[0]
  // Or choosing the same file again, once it has been mended, would do nothing.
  if (picker.value) picker.value.value = ''
}
</script>

<template>
  <div class="row wrap">
    <h1>{{ t('queues.title') }}</h1>
    <select v-if="labels.length > 0" v-model="label" :aria-label="t('queues.partition')">
      <option value="">{{ t('queues.unlabelled') }}</option>
      <option v-for="name in labels" :key="name" :value="name">{{ t('queues.labelled', { name }) }}</option>
    </select>
    <template v-if="isAdmin">
      <span class="grow" />
      <span class="muted">{{ t('queues.presets.title') }}</span>
      <button
        v-for="name in Object.keys(PRESETS) as Preset[]"
        :key="name"
        :title="t(`queues.presets.${name}Hint`)"
        @click="propose((plan) => applyPreset(plan, name))"
      >
        {{ t(`queues.presets.${name}`) }}
      </button>
      <span class="gap" />
      <button @click="picker?.click()"><Upload />{{ t('queues.import') }}</button>
      <button :disabled="isEditing" @click="dialog = 'export'"><Download />{{ t('queues.export') }}</button>
      <button @click="dialog = 'history'"><History />{{ t('queues.history') }}</button>
      <button class="primary" :disabled="isEditing" @click="edit()"><Pencil />{{ t('queues.edit') }}</button>
      <input ref="picker" type="file" hidden @change="takeFile" />
    </template>
  </div>
  <ImportDialog v-if="file" :file="file" @close="file = undefined" />
  <ExportDialog v-if="dialog === 'export'" @close="dialog = undefined" />
  <HistoryDialog v-if="dialog === 'history'" @close="dialog = undefined" />
</template>

<style scoped>
.gap {
  width: 8px;
}
</style>
