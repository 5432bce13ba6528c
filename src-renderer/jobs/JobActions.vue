<script setup lang="ts">
import { ArrowUpDown, Ban, Copy, Pause, Pencil, Play, RotateCcw, RotateCw, Scaling } from '@lucide/vue'
import { computed, ref } from 'vue'
import { useRouter } from 'vue-router'
import { descriptionOf, leftToSlurmLines } from '../../src-main/contract/describing'
import type { JobDetail, TaskView } from '../../src-main/contract/job-views'
import { hasFolders } from '../../src-main/model/retention'
import type { Action } from '../app/action'
import { t } from '../app/i18n'
import { lab } from '../app/lab'
import ConfirmDialog from '../parts/ConfirmDialog.vue'
import { draft, draftOf } from '../submit/draft'
import ChangeJobDialog from './ChangeJobDialog.vue'
import ResizeDialog from './ResizeDialog.vue'

const { job } = defineProps<{ job: JobDetail; task: TaskView; action: Action; mayManage: boolean }>()
const { id } = job
const router = useRouter()
const dialog = ref<'cancel' | 'change' | 'resize'>()
const isEditable = computed(() => job.state === 'waiting' && !job.startedAt && job.tasks[0]?.attempts === 0)
const mayRerun = computed(
  () => job.spec && hasFolders(job.files) && (job.endedAt ? job.state !== 'succeeded' : job.failedTasks > 0),
)
const call = (method: 'jobs.cancel' | 'jobs.hold' | 'jobs.release') => lab.call(method, { ids: [id] })

async function runAgain(): Promise<void> {
  await router.push(`/jobs/${(await lab.call('jobs.runAgain', { id })).id}`)
}

async function edit(what: 'itself' | 'copy'): Promise<void> {
  const submission = await lab.call('jobs.describe', { id })
  const typed = draftOf(await leftToSlurmLines(lab, descriptionOf(submission)))
  draft.value =
    what === 'itself'
      ? { ...typed, editing: { id, member: job.member, runsAs: job.runsAs, upload: submission.upload } }
      : { ...typed, start: '', held: false }
  await router.push('/submit')
}
</script>

<template>
  <template v-if="mayManage && !job.endedAt">
    <button v-if="job.held" @click="action.run(() => call('jobs.release'))">
      <Play />{{ t('jobs.release') }}
    </button>
    <button v-else-if="job.waiting" @click="action.run(() => call('jobs.hold'))">
      <Pause />{{ t('jobs.hold') }}
    </button>
    <button v-if="isEditable && job.spec" @click="action.run(() => edit('itself'))">
      <Pencil />{{ t('jobs.edit') }}
    </button>
    <button @click="dialog = 'change'"><ArrowUpDown />{{ t('jobs.change') }}</button>
    <button v-if="task.state === 'running' && !job.cancelRequested" @click="dialog = 'resize'">
      <Scaling />{{ t('jobs.resize') }}
    </button>
  </template>
  <button v-if="mayRerun" @click="action.run(() => lab.call('jobs.rerun', { id }))">
    <RotateCcw />{{ t('jobs.rerun') }}
  </button>
  <button v-if="job.spec" @click="action.run(() => edit('copy'))"><Copy />{{ t('jobs.editCopy') }}</button>
  <button v-if="job.endedAt && job.spec" @click="action.run(runAgain)">
    <RotateCw />{{ t('jobs.runAgain') }}
  </button>
  <button
    v-if="mayManage && !job.endedAt"
    class="danger"
    :disabled="job.cancelRequested"
    @click="job.startedAt ? (dialog = 'cancel') : action.run(() => call('jobs.cancel'))"
  >
    <Ban />{{ t(job.cancelRequested ? 'jobs.cancelling' : 'jobs.cancel') }}
  </button>

  <ResizeDialog v-if="dialog === 'resize'" :id="id" :task="task" @close="dialog = undefined" />
  <ChangeJobDialog v-if="dialog === 'change'" :ids="[id]" :start="job" @close="dialog = undefined" />
  <ConfirmDialog
    v-if="dialog === 'cancel'"
    :title="t('jobs.cancelQuestion', { id })"
    :confirm="t('jobs.cancel')"
    :decline="t('jobs.keepRunning')"
    :work="() => call('jobs.cancel')"
    @close="dialog = undefined"
  >
    <p>{{ t('jobs.cancelLead') }}</p>
  </ConfirmDialog>
</template>
