<script setup lang="ts">
import { reactive } from 'vue'
import type { JobSummary } from '../../src-main/contract/job-views'
import { parseInteger } from '../../src-main/model/units'
import { optional } from '../app/action'
import { t } from '../app/i18n'
import { lab, useLive } from '../app/lab'
import ConfirmDialog from '../parts/ConfirmDialog.vue'
import SelectField from '../parts/SelectField.vue'
import TextField from '../parts/TextField.vue'
import { forEachJob } from './bulk'

/** Without `start`, a field that is left empty changes nothing. */
const { ids, start } = defineProps<{ ids: number[]; start?: Pick<JobSummary, 'queue' | 'priority'> }>()
defineEmits<{ close: [] }>()
const { data: queues } = useLive('queues.list', ['queues'])
const typed = reactive({ queue: start?.queue ?? '', priority: String(start?.priority ?? '') })

async function save(): Promise<void> {
  const priority = optional(typed.priority, (text) => parseInteger(text, 'priority'))
  await forEachJob(ids, async (id) => {
    if (typed.queue) await lab.call('jobs.move', { id, queue: typed.queue })
    if (priority !== undefined) await lab.call('jobs.prioritise', { id, priority })
  })
}
</script>

<template>
  <ConfirmDialog :title="t('jobs.change')" :confirm="t('app.save')" :work="save" @close="$emit('close')">
    <div class="columns">
      <SelectField
        v-model="typed.queue"
        name="queue"
        :label="t('terms.queue')"
        :options="queues?.filter(({ leaf }) => leaf).map(({ path }) => path) ?? []"
        :empty="start ? undefined : t('jobs.unchanged')"
      />
      <TextField
        v-model="typed.priority"
        name="priority"
        :label="t('terms.priority')"
        :hint="t('submit.priorityHint')"
        :placeholder="t('jobs.unchanged')"
      />
    </div>
  </ConfirmDialog>
</template>
