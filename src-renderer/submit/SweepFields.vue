<script setup lang="ts">
import { FileSpreadsheet } from '@lucide/vue'
import { computed, shallowRef } from 'vue'
import type { Notice } from '../../src-main/model/notices'
import { sizeOf } from '../../src-main/model/sweep'
import { useAction } from '../app/action'
import { t } from '../app/i18n'
import { local } from '../app/local'
import FormField from '../parts/FormField.vue'
import NoticeList from '../parts/NoticeList.vue'
import ProblemNote from '../parts/ProblemNote.vue'
import SelectField from '../parts/SelectField.vue'
import TextField from '../parts/TextField.vue'
import { SWEEP_KINDS, sweepOf, workDraftOf, type WorkDraft } from './work-draft'

const SHOWN_ROWS = 3
/** A stage's fields have a `prefix`, so that they do not take the job's refusals for their own. */
const { prefix = '' } = defineProps<{ prefix?: string }>()
const work = defineModel<WorkDraft>({ required: true })
const opening = useAction()
const notices = shallowRef<Notice[]>([])

const hint = computed(() => {
  const how = t(`submit.sweepHints.${work.value.sweep}`)
  try {
    const tasks = sizeOf(sweepOf(work.value).sweep)
    return `${t('submit.taskCount', { count: tasks.toLocaleString() }, tasks)} ${how}`
  } catch {
    return how
  }
})

async function chooseTable(): Promise<void> {
  const opened = await local('openJobFile', 'table')
  if (!opened) return
  work.value.table = workDraftOf(opened.job).table
  notices.value = opened.notices
}
</script>

<template>
  <div class="columns">
    <SelectField
      v-model="work.sweep"
      :name="`${prefix}sweepKind`"
      :label="t('terms.tasks')"
      :options="[...SWEEP_KINDS]"
      :empty="t('submit.oneTask')"
      :word="(kind) => t(`submit.sweepKinds.${kind}`)"
    />
    <TextField
      v-if="work.sweep"
      v-model="work.atOnce"
      :name="`${prefix}atOnce`"
      :label="t('terms.atOnce')"
      :placeholder="t('submit.noCap')"
    />
  </div>
  <TextField
    v-if="work.sweep === 'array'"
    v-model="work.array"
    :name="`${prefix}sweep`"
    :label="t('terms.indexes')"
    :hint="hint"
    placeholder="1-100"
  />
  <TextField
    v-if="work.sweep === 'grid'"
    v-model="work.grid"
    :name="`${prefix}sweep`"
    :label="t('terms.parameters')"
    :hint="hint"
    :rows="3"
    placeholder="lr=0.1,0.01"
  />
  <template v-if="work.sweep === 'table'">
    <FormField v-slot="{ control }" :name="`${prefix}sweep`" :label="t('terms.table')" :hint="hint">
      <button v-bind="control" type="button" @click="opening.run(chooseTable)">
        <FileSpreadsheet />{{ t('submit.chooseTable') }}
      </button>
    </FormField>
    <ProblemNote :problem="opening.problem" />
    <NoticeList :notices="notices" />
    <div v-if="work.table" class="panel">
      <table>
        <thead>
          <tr>
            <th v-for="column in work.table.columns" :key="column">{{ column }}</th>
          </tr>
        </thead>
        <tbody>
          <tr v-for="(row, number) in work.table.rows.slice(0, SHOWN_ROWS)" :key="number">
            <td v-for="(cell, column) in row" :key="column" class="code">{{ cell }}</td>
          </tr>
        </tbody>
      </table>
    </div>
  </template>
</template>
