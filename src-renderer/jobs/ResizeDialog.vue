<script setup lang="ts">
import { reactive } from 'vue'
import type { TaskView } from '../../src-main/contract/job-views'
import { exactMemory, formatAmount, formatMemory, parseCpus, parseMemory } from '../../src-main/model/units'
import { optional } from '../app/action'
import { t } from '../app/i18n'
import { lab } from '../app/lab'
import ConfirmDialog from '../parts/ConfirmDialog.vue'
import TextField from '../parts/TextField.vue'

const { id, task } = defineProps<{ id: number; task: TaskView }>()
defineEmits<{ close: [] }>()
const { cpuMilli = 0, memoryMiB = 0 } = task.grant ?? {}
const typed = reactive({ cpus: String(cpuMilli / 1000), memory: exactMemory(memoryMiB) })

const resize = () =>
  lab.call('jobs.resize', {
    id,
    task: task.name,
    cpuMilli: optional(typed.cpus, parseCpus),
    memoryMiB: optional(typed.memory, parseMemory),
  })
</script>

<template>
  <ConfirmDialog
    :title="t('jobs.resizeTitle')"
    :confirm="t('jobs.resize')"
    :work="resize"
    @close="$emit('close')"
  >
    <p class="muted">{{ t('jobs.resizeLead') }}</p>
    <div class="columns">
      <TextField
        v-model="typed.cpus"
        name="cpuMilli"
        :label="t('terms.cpus')"
        :hint="
          task.usage
            ? t('jobs.usingNow', { amount: formatAmount('cpuMilli', task.usage.cpuMilli) })
            : undefined
        "
      />
      <TextField
        v-model="typed.memory"
        name="memoryMiB"
        :label="t('terms.memory')"
        :hint="task.usage ? t('jobs.usingNow', { amount: formatMemory(task.usage.memoryMiB) }) : undefined"
      />
    </div>
  </ConfirmDialog>
</template>
