<script setup lang="ts">
import { ref } from 'vue'
import { Refusal } from '../../../src-main/model/notices'
import { useAction } from '../../app/action'
import { t } from '../../app/i18n'
import { lab, useLive } from '../../app/lab'
import ActionForm from '../../parts/ActionForm.vue'
import ModalDialog from '../../parts/ModalDialog.vue'
import ProblemNote from '../../parts/ProblemNote.vue'
import SelectField from '../../parts/SelectField.vue'
import NoticeList from './NoticeList.vue'

const emit = defineEmits<{ close: [] }>()
const action = useAction()
const format = ref<'capacity' | 'fair'>('capacity')
const fileName = (name: string) => `${name}-scheduler.xml`
const { data: written, problem } = useLive('queues.writeHadoop', ['queues'], () => ({ format: format.value }))

async function save(): Promise<void> {
  const { xml } = await lab.call('queues.writeHadoop', { format: format.value })
  const outcome = await window.labyard.saveText(fileName(format.value), xml)
  if ('problem' in outcome) throw Refusal.of(outcome.problem)
  if (outcome.result) emit('close')
}
</script>

<template>
  <ModalDialog :title="t('queues.exportTitle')" @close="emit('close')">
    <ActionForm :action="action" :work="save">
      <SelectField
        v-model="format"
        name="format"
        :label="t('queues.format')"
        :options="['capacity', 'fair']"
        :word="fileName"
      />
      <ProblemNote :problem="problem" />
      <NoticeList :notices="written?.notices ?? []" />
      <template #buttons>
        <button class="primary">{{ t('queues.saveAs') }}</button>
        <button type="button" @click="emit('close')">{{ t('app.cancel') }}</button>
      </template>
    </ActionForm>
  </ModalDialog>
</template>
