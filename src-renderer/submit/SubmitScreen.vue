<script setup lang="ts">
import { FolderOpen } from '@lucide/vue'
import { computed, onMounted, ref } from 'vue'
import { useRouter } from 'vue-router'
import { RATE_KINDS } from '../../src-main/model/node'
import { isLeaf, listQueues } from '../../src-main/model/queues/tree'
import { useAction } from '../app/action'
import { t } from '../app/i18n'
import { lab, useLive } from '../app/lab'
import ActionForm from '../parts/ActionForm.vue'
import CheckField from '../parts/CheckField.vue'
import SelectField from '../parts/SelectField.vue'
import TextField from '../parts/TextField.vue'
import PastRunsNote from '../use/PastRunsNote.vue'
import FolderPicker from './FolderPicker.vue'
import GpuFields from './GpuFields.vue'
import PlacementFields from './PlacementFields.vue'
import { draft, emptyDraft, requestOf } from './draft'

const FOLDED = [
  'workdir',
  'env',
  'member',
  'priority',
  'node',
  'rack',
  'label',
  'exclude',
  'diskRate',
  'networkRate',
] as const
const router = useRouter()
const action = useAction()
const { data: nodes } = useLive('nodes.list', ['nodes'])
const { data: members } = useLive('members.list', ['members'])
const { data: inForce } = useLive('queues.plan', ['queues'])

const leaves = computed(() =>
  (inForce.value ? listQueues(inForce.value.plan.root) : []).filter(isLeaf).map(({ path }) => path),
)
const usualQueue = computed(() => {
  const plan = inForce.value?.plan
  return plan?.rules.length ? t('submit.byRules') : t('submit.usual', { name: plan?.defaultQueue })
})
const reachable = computed(
  () => nodes.value?.filter(({ state }) => state !== 'unreachable').map(({ name }) => name) ?? [],
)
const browsing = ref(false)
const unfolded = ref(false)
onMounted(() => {
  unfolded.value = FOLDED.some((key) => draft.value[key] !== '')
  document.querySelector('textarea')?.focus()
})

async function submit(): Promise<void> {
  const { id } = await lab.call('jobs.submit', requestOf(draft.value))
  await router.push(`/jobs/${id}`)
  draft.value = emptyDraft()
}

function useFolder(node: string, workdir: string): void {
  Object.assign(draft.value, { node, workdir })
  browsing.value = false
}
</script>

<template>
  <h1>{{ t('submit.title') }}</h1>
  <ActionForm
    :action="action"
    :work="submit"
    class="panel narrow"
    @keydown.ctrl.enter="action.run(submit)"
    @keydown.meta.enter="action.run(submit)"
  >
    <TextField
      v-model="draft.command"
      name="command"
      :label="t('terms.command')"
      :hint="t('submit.commandHint')"
      :rows="4"
      placeholder="python train.py --epochs 10"
    />
    <div class="columns">
      <TextField v-model="draft.cpus" name="cpuMilli" :label="t('terms.cpus')" placeholder="1" />
      <TextField v-model="draft.memory" name="memoryMiB" :label="t('terms.memory')" placeholder="1G" />
      <TextField
        v-model="draft.time"
        name="timeLimitSeconds"
        :label="t('terms.timeLimit')"
        :placeholder="t('submit.noLimit')"
      />
      <SelectField
        v-model="draft.queue"
        name="queue"
        :label="t('terms.queue')"
        :options="leaves"
        :empty="usualQueue"
      />
    </div>
    <PastRunsNote />
    <GpuFields :nodes="nodes ?? []" />
    <CheckField
      v-model="draft.restartable"
      :label="t('terms.restartable')"
      :hint="t('submit.restartableHint')"
    />
    <details :open="unfolded">
      <summary>{{ t('submit.more') }}</summary>
      <div class="stack">
        <TextField
          v-model="draft.workdir"
          name="workdir"
          :label="t('terms.workdir')"
          :hint="t('submit.workdirHint')"
        >
          <button type="button" :disabled="reachable.length === 0" @click="browsing = true">
            <FolderOpen />{{ t('submit.browse') }}
          </button>
        </TextField>
        <div class="columns">
          <TextField v-model="draft.name" name="name" :label="t('terms.name')" maxlength="200" />
          <TextField
            v-model="draft.priority"
            name="priority"
            :label="t('terms.priority')"
            :hint="t('submit.priorityHint')"
            placeholder="0"
          />
          <SelectField
            v-model="draft.member"
            name="member"
            :label="t('terms.member')"
            :options="members?.map(({ name }) => name) ?? []"
            :empty="t('submit.myself')"
          />
        </div>
        <PlacementFields :nodes="nodes ?? []" />
        <div class="columns">
          <TextField
            v-for="rate in RATE_KINDS"
            :key="rate"
            v-model="draft[rate]"
            :name="rate"
            :label="t(`terms.${rate}`)"
            :hint="t('submit.rateHint')"
          />
        </div>
        <TextField
          v-model="draft.env"
          name="env"
          :label="t('terms.environment')"
          :hint="t('submit.envHint')"
          :rows="3"
        />
      </div>
    </details>
    <template #buttons>
      <button class="primary" :disabled="action.busy">{{ t('submit.submit') }}</button>
    </template>
  </ActionForm>
  <FolderPicker
    v-if="browsing"
    :nodes="reachable"
    :start="{ node: draft.node, path: draft.workdir }"
    @choose="useFolder"
    @close="browsing = false"
  />
</template>
