<script setup lang="ts">
import { Plus, Trash2 } from '@lucide/vue'
import { computed } from 'vue'
import {
  isLeaf,
  newQueue,
  planProblems,
  resolveQueues,
  type QueuePlan,
  type ResolvedQueue,
} from '../../src-main/model/queues'
import { useAction } from '../app/action'
import { t } from '../app/i18n'
import { lab } from '../app/lab'
import ActionForm from '../parts/ActionForm.vue'
import ProblemNote from '../parts/ProblemNote.vue'
import SelectField from '../parts/SelectField.vue'

const plan = defineModel<QueuePlan>({ required: true })
const emit = defineEmits<{ close: [] }>()
const action = useAction()
const queues = computed(() => [...resolveQueues(plan.value.root).values()])
const problems = computed(() => planProblems(plan.value))

function addUnder({ config: { children } }: ResolvedQueue): void {
  children.push(newQueue(`queue${children.length + 1}`, children.length === 0 ? 100 : 0))
}

function remove({ config, parent }: ResolvedQueue): void {
  parent?.config.children.splice(parent.config.children.indexOf(config), 1)
}

async function apply(): Promise<void> {
  await lab.call('queues.apply', plan.value)
  emit('close')
}
</script>

<template>
  <ActionForm :action="action" :work="apply" class="panel narrow">
    <table>
      <thead>
        <tr>
          <th v-for="column in ['queue', 'guarantee', 'maximum']" :key="column">
            {{ t(`terms.${column}`) }}
          </th>
        </tr>
      </thead>
      <tbody>
        <tr v-for="(queue, index) in queues" :key="index">
          <td :style="{ paddingLeft: `${(queue.path.split('.').length - 1) * 18}px` }">
            <input v-model.trim="queue.config.name" :disabled="!queue.parent" :aria-label="t('terms.name')" />
          </td>
          <td>
            <input
              v-model.number="queue.config.guaranteePercent"
              size="5"
              :disabled="!queue.parent"
              :aria-label="t('terms.guarantee')"
            />
          </td>
          <td>
            <input
              v-model.number="queue.config.maximumPercent"
              size="5"
              :disabled="!queue.parent"
              :aria-label="t('terms.maximum')"
            />
          </td>
          <td>
            <button type="button" class="plain" :aria-label="t('queues.addUnder')" @click="addUnder(queue)">
              <Plus />
            </button>
            <button
              v-if="queue.parent"
              type="button"
              class="plain"
              :aria-label="t('queues.delete')"
              @click="remove(queue)"
            >
              <Trash2 />
            </button>
          </td>
        </tr>
      </tbody>
    </table>
    <SelectField
      v-model="plan.defaultQueue"
      name="defaultQueue"
      :label="t('queues.defaultQueue')"
      :options="queues.filter(isLeaf).map(({ path }) => path)"
    />
    <ProblemNote v-for="problem in problems" :key="problem.field" :problem="problem" />
    <template #buttons>
      <button class="primary" :disabled="problems.length > 0">{{ t('queues.apply') }}</button>
      <button type="button" @click="emit('close')">{{ t('app.cancel') }}</button>
    </template>
  </ActionForm>
</template>
