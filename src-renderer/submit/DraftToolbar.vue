<script setup lang="ts">
import { BookmarkPlus, FileDown, FileUp, Trash2 } from '@lucide/vue'
import { ref } from 'vue'
import type { Described } from '../../src-main/contract/formats'
import { useAction } from '../app/action'
import { t } from '../app/i18n'
import { lab, useLive } from '../app/lab'
import { local } from '../app/local'
import ConfirmDialog from '../parts/ConfirmDialog.vue'
import ProblemNote from '../parts/ProblemNote.vue'
import TextField from '../parts/TextField.vue'
import { describedBy, draft, draftOf } from './draft'

const action = useAction()
const { data: templates } = useLive('templates.list', ['templates'])
const [chosen, name] = [ref(''), ref('')]
const dialog = ref<'save' | 'remove'>()

/** A script or a table is only a part of a job, and leaves the rest of the form as it is. */
function take({ job, notices }: Described, isPart: boolean): void {
  const fresh = { ...draftOf(job), notices, editing: draft.value.editing }
  const { command, given, sweep, table } = fresh
  if (!isPart) draft.value = fresh
  else
    Object.assign(
      draft.value,
      job.sweep ? { sweep, table } : { command, given: { ...draft.value.given, command: given.command } },
      { notices },
    )
}

async function openFile(): Promise<void> {
  const opened = await local('openJobFile', null)
  if (opened) take(opened, opened.isPart)
}

async function useTemplate(): Promise<void> {
  if (chosen.value) take({ job: await lab.call('templates.get', { name: chosen.value }), notices: [] }, false)
}

async function saveTemplate(): Promise<void> {
  const replace = name.value.trim() === chosen.value
  await lab.call('templates.save', { name: name.value, job: describedBy(draft.value), replace })
  chosen.value = name.value.trim()
}

async function removeTemplate(): Promise<void> {
  await lab.call('templates.remove', { name: chosen.value })
  chosen.value = ''
}

async function saveFile(): Promise<void> {
  await local('saveText', 'job.yaml', await lab.call('formats.writeJob', { job: describedBy(draft.value) }))
}
</script>

<template>
  <div class="row wrap narrow">
    <h1 class="grow"><slot /></h1>
    <select
      v-if="templates?.length"
      v-model="chosen"
      :aria-label="t('submit.template')"
      @change="action.run(useTemplate)"
    >
      <option value="">{{ t('submit.templates') }}</option>
      <option v-for="template in templates" :key="template">{{ template }}</option>
    </select>
    <button
      v-if="chosen"
      class="plain"
      :aria-label="t('submit.removeTemplate')"
      :title="t('submit.removeTemplate')"
      @click="dialog = 'remove'"
    >
      <Trash2 />
    </button>
    <button @click="action.run(openFile)"><FileUp />{{ t('submit.openFile') }}</button>
    <button @click="((name = chosen || draft.name), (dialog = 'save'))">
      <BookmarkPlus />{{ t('submit.saveTemplate') }}
    </button>
    <button @click="action.run(saveFile)"><FileDown />{{ t('submit.saveFile') }}</button>
  </div>
  <ProblemNote class="narrow" :problem="action.problem" />
  <ConfirmDialog
    v-if="dialog === 'save'"
    :title="t('submit.saveTemplate')"
    :confirm="t('app.save')"
    :work="saveTemplate"
    @close="dialog = undefined"
  >
    <TextField v-model="name" name="name" :label="t('terms.name')" :hint="t('submit.templateHint')" />
  </ConfirmDialog>
  <ConfirmDialog
    v-if="dialog === 'remove'"
    :title="t('submit.removeQuestion', { name: chosen })"
    :confirm="t('submit.removeTemplate')"
    :work="removeTemplate"
    @close="dialog = undefined"
  />
</template>

<style scoped>
h1 {
  flex: 1 0 auto;
}
select {
  max-width: 150px;
}
</style>
