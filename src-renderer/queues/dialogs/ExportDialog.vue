<script setup lang="ts">
import { ref } from 'vue'
import { useAction } from '../../app/action'
import { t } from '../../app/i18n'
import { lab, useLive } from '../../app/lab'
import { local } from '../../app/local'
import ActionForm from '../../parts/ActionForm.vue'
import ModalDialog from '../../parts/ModalDialog.vue'
import ProblemNote from '../../parts/ProblemNote.vue'
import SelectField from '../../parts/SelectField.vue'
import NoticeList from '../../parts/NoticeList.vue'

const emit = defineEmits<{ close: [] }>()
const action = useAction()
const format = ref<'capacity' | 'fair'>('capacity')
const fileName = (name: string) => `${name}-scheduler.xml`
const { data: written, problem } = useLive('queues.writeHadoop', ['queues'], () => ({ format: format.value }))

async function save(): Promise<void> {
  const { xml } = await lab.call('queues.writeHadoop', { format: format.value })
  if (await local('saveText', fileName(format.value), xml)) emit('close')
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
