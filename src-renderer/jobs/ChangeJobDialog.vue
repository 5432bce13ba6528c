<script setup lang="ts">
import { reactive } from 'vue'
import type { JobSummary } from '../../src-main/contract/views'
import { parseInteger } from '../../src-main/model/units'
import { t } from '../app/i18n'
import { lab, useLive } from '../app/lab'
import ConfirmDialog from '../parts/ConfirmDialog.vue'
import SelectField from '../parts/SelectField.vue'
import TextField from '../parts/TextField.vue'

const { job } = defineProps<{ job: JobSummary }>()
defineEmits<{ close: [] }>()
const { data: queues } = useLive('queues.list', ['queues'])
const typed = reactive({ queue: job.queue, priority: String(job.priority) })

async function save(): Promise<void> {
  const priority = parseInteger(typed.priority, 'priority')
  await lab.call('jobs.move', { id: job.id, queue: typed.queue })
  await lab.call('jobs.prioritise', { id: job.id, priority })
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
      />
      <TextField
        v-model="typed.priority"
        name="priority"
        :label="t('terms.priority')"
        :hint="t('submit.priorityHint')"
      />
    </div>
  </ConfirmDialog>
</template>
