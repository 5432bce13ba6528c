<script setup lang="ts">
import { Plus, UserRound } from '@lucide/vue'
import { computed, onMounted } from 'vue'
import { useRouter } from 'vue-router'
import { withSlurmLines } from '../../src-main/contract/describing'
import { RATE_KINDS } from '../../src-main/model/node'
import { isLeaf, listQueues } from '../../src-main/model/queues/tree'
import { useAction } from '../app/action'
import { t } from '../app/i18n'
import { lab, useLive } from '../app/lab'
import { useTransfer } from '../app/local'
import { useStanding } from '../app/standing'
import ActionForm from '../parts/ActionForm.vue'
import CheckField from '../parts/CheckField.vue'
import NoticeList from '../parts/NoticeList.vue'
import SelectField from '../parts/SelectField.vue'
import TextField from '../parts/TextField.vue'
import TransferBar from '../parts/TransferBar.vue'
import PastRunsNote from '../use/PastRunsNote.vue'
import AttachField from './AttachField.vue'
import { addStage, describedBy, draft, emptyDraft } from './draft'
import DraftToolbar from './DraftToolbar.vue'
import EnvironmentFields from './EnvironmentFields.vue'
import FoldedFields from './FoldedFields.vue'
import GpuFields from './GpuFields.vue'
import PlacementFields from './PlacementFields.vue'
import CommandNotes from './CommandNotes.vue'
import StageFields from './StageFields.vue'
import SweepFields from './SweepFields.vue'
import TimingFields from './TimingFields.vue'

const FOLDS = {
  files: ['outputs', 'workdir', 'conda', 'venv', 'setup', 'env'],
  tasks: ['sweep', 'driver'],
  when: ['after', 'afterAny', 'start', 'retries', 'held'],
  where: ['member', 'priority', 'node', 'rack', 'label', 'exclude', 'diskRate', 'networkRate'],
} as const
const router = useRouter()
const action = useAction()
const copying = useTransfer()
const { data: nodes } = useLive('nodes.list', ['nodes'])
const { isAdmin, ownName } = useStanding()
const { data: members } = useLive('members.list', ['members'], () => (isAdmin.value ? {} : null))
const { data: inForce } = useLive('queues.plan', ['queues'])

const leaves = computed(() =>
  (inForce.value ? listQueues(inForce.value.plan.root) : []).filter(isLeaf).map(({ path }) => path),
)
const usualQueue = computed(() => {
  const plan = inForce.value?.plan
  return plan?.rules.length ? t('submit.byRules') : t('submit.usual', { name: plan?.defaultQueue })
})
const member = computed(() => draft.value.member || draft.value.editing?.member || ownName.value)
const fold = (name: keyof typeof FOLDS) => ({
  title: t(`submit.folds.${name === 'where' && !isAdmin.value ? 'whereOwn' : name}`),
  values: FOLDS[name].map((key) => draft.value[key]),
})
onMounted(() => document.querySelector('textarea')?.focus())

async function leaveFor(id: number): Promise<void> {
  await router.push(`/jobs/${id}`)
  draft.value = emptyDraft()
}

async function submit(): Promise<void> {
  const { editing, asMe } = draft.value
  const { folder, ...job } = (await withSlurmLines(lab, describedBy(draft.value))).job
  // A slip in the form is told before a long copy, not after.
  if (folder && !editing) await lab.call('jobs.check', job)
  const upload = !folder
    ? undefined
    : folder === editing?.upload?.folder
      ? editing.upload
      : await copying.run('upload', folder)
  if (editing) await lab.call('jobs.edit', { id: editing.id, job: { ...job, upload }, asMe })
  await leaveFor((editing ?? (await lab.call('jobs.submit', { ...job, upload }))).id)
}
</script>

<template>
  <DraftToolbar>{{
    draft.editing ? t('submit.editing', { id: draft.editing.id }) : t('submit.title')
  }}</DraftToolbar>
  <ActionForm
    :action="action"
    :work="submit"
    class="panel narrow"
    @keydown.ctrl.enter="action.run(submit)"
    @keydown.meta.enter="action.run(submit)"
  >
    <NoticeList :notices="draft.notices" />
    <TextField
      v-if="draft.stages.length === 0"
      v-model="draft.command"
      name="command"
      :label="t('terms.command')"
      :hint="t('submit.commandHint')"
      :rows="4"
      placeholder="python train.py --epochs 10"
    />
    <template v-for="(stage, at) in draft.stages" :key="at">
      <StageFields :model-value="stage" :number="at + 1" @remove="draft.stages.splice(at, 1)" />
    </template>
    <div v-if="draft.stages.length > 0">
      <button type="button" @click="addStage(draft)"><Plus />{{ t('submit.addStage') }}</button>
    </div>
    <CommandNotes />
    <AttachField />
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
    <FoldedFields v-bind="fold('files')"><EnvironmentFields :nodes="nodes ?? []" /></FoldedFields>
    <FoldedFields v-if="draft.stages.length === 0" v-bind="fold('tasks')">
      <SweepFields v-model="draft" />
      <CheckField v-model="draft.driver" :label="t('terms.driver')" :hint="t('submit.driverHint')" />
      <div>
        <button type="button" @click="addStage(draft)"><Plus />{{ t('submit.addStage') }}</button>
      </div>
    </FoldedFields>
    <FoldedFields v-bind="fold('when')"><TimingFields /></FoldedFields>
    <FoldedFields v-bind="fold('where')">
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
          v-if="isAdmin"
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
    </FoldedFields>
    <CheckField
      v-if="isAdmin && draft.editing && draft.editing.runsAs !== ownName"
      v-model="draft.asMe"
      :label="t('submit.asMe')"
      :hint="t('submit.asMeHint', { member: draft.editing.runsAs })"
    />
    <p v-else-if="member !== ownName" class="banner" role="note">
      <UserRound /><span class="grow">{{ t('submit.forAnother', { member }) }}</span>
    </p>
    <template #buttons>
      <button class="primary" :disabled="action.busy">
        {{ t(draft.editing ? 'submit.saveChanges' : 'submit.submit') }}
      </button>
      <button v-if="draft.editing" type="button" @click="leaveFor(draft.editing.id)">
        {{ t('submit.discard') }}
      </button>
      <TransferBar :transfer="copying" :label="t('submit.copying')" />
    </template>
  </ActionForm>
</template>
