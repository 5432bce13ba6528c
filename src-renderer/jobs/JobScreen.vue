<script setup lang="ts">
import { CircleHelp, Clock, Download, FileSpreadsheet, Send, Trash2, TriangleAlert } from '@lucide/vue'
import { computed, ref, shallowRef, watch } from 'vue'
import type { DownloadRequest } from '../../src-main/contract/bridge'
import { hasFolders } from '../../src-main/model/retention'
import { useAction } from '../app/action'
import { formatMoment, say, t } from '../app/i18n'
import { lab, useLive } from '../app/lab'
import { local } from '../app/local'
import DeleteFilesDialog from '../files/DeleteFilesDialog.vue'
import DownloadDialog from '../files/DownloadDialog.vue'
import FilesPanel from '../files/FilesPanel.vue'
import ProblemNote from '../parts/ProblemNote.vue'
import StateBadge from '../parts/StateBadge.vue'
import JobUsePanel from '../use/JobUsePanel.vue'
import JobActions from './JobActions.vue'
import JobFacts from './JobFacts.vue'
import JobProgress from './JobProgress.vue'
import LogView from './log/LogView.vue'
import { useManages } from './rights'
import TaskGrid from './TaskGrid.vue'

const { id } = defineProps<{ id: number }>()
const action = useAction()
const manages = useManages()
const chosenTask = ref<string>()
const { data: job, problem } = useLive('jobs.show', ['jobs', 'nodes', 'queues'], () => ({
  id,
  task: chosenTask.value,
  limit: 1,
}))
const task = computed(() => job.value?.tasks[0])
// Until someone picks a task, the one to look at is the first that failed.
watch(
  () => job.value?.firstFailure,
  (name) => (chosenTask.value ??= (job.value?.spec?.driver ? undefined : name) ?? undefined),
)

const chosenAttempt = ref<number>()
watch(chosenTask, () => (chosenAttempt.value = undefined))
const attempt = computed(() => chosenAttempt.value ?? task.value?.attempts ?? 1)
const earlier = computed(() => task.value?.earlier[attempt.value - 1])
/** Under a grid or a failure, the facts would push the log out of sight. */
const logFirst = computed(
  () => job.value?.spec && task.value?.node && (job.value.taskCount > 1 || task.value.state === 'failed'),
)
const hasOutputs = computed(
  () => job.value?.spec && job.value.nodes.length > 0 && hasFolders(job.value.files),
)

const downloading = shallowRef<DownloadRequest>()
const deleting = ref(false)

const saveTable = async () => local('saveText', `job-${id}-tasks.csv`, await lab.call('jobs.csv', { id }))

const download = (part?: Pick<DownloadRequest, 'task' | 'attempt' | 'only'>) =>
  action.run(async () => {
    const folder = await local('chooseFolder')
    if (folder) downloading.value = { id, folder, ...part }
  })
</script>

<template>
  <ProblemNote :problem="problem" />
  <template v-if="job && task">
    <header class="row wrap">
      <div class="row title">
        <h1 class="clip">
          <span class="muted">{{ t('jobs.numbered', { id }) }}</span> {{ job.name }}
        </h1>
        <span role="status"><StateBadge :state="job.state" /></span>
      </div>
      <div class="row wrap">
        <button v-if="hasOutputs" @click="download()"><Download />{{ t('files.download') }}</button>
        <JobActions :job="job" :task="task" :action="action" :may-manage="manages(job)" />
      </div>
    </header>
    <ProblemNote :problem="action.problem" />
    <JobProgress v-if="job.progress" :job="job" />
    <p v-if="job.waiting" class="banner warning"><Clock />{{ say(job.waiting) }}</p>
    <ProblemNote
      v-if="job.ending && ['dependencyFailed', 'stageFailed', 'inputsLost'].includes(job.ending.code)"
      :problem="job.ending"
    />
    <template v-if="job.taskCount > 1">
      <TaskGrid :id="id" :selected="task.name" @select="chosenTask = $event"
        ><button v-if="job.spec" class="plain" @click="action.run(saveTable)">
          <FileSpreadsheet />{{ t('jobs.saveTable') }}
        </button></TaskGrid
      >
      <div class="row">
        <h2>{{ t('jobs.task', { name: task.name }) }}</h2>
        <StateBadge :state="task.state" />
      </div>
    </template>
    <p v-if="task.sent !== null" class="banner">
      <Send />{{ t('jobs.sending', { node: task.node, percent: Math.floor(task.sent * 100) }) }}
    </p>
    <p v-if="task.unknownSince" class="banner warning">
      <CircleHelp />{{ t('jobs.unknownSince', { node: task.node, time: formatMoment(task.unknownSince) }) }}
      {{ job.cancelRequested ? t('jobs.cancelWaits') : '' }}
    </p>
    <p v-for="warning in task.warnings" :key="warning.code" class="banner warning">
      <TriangleAlert />{{ say(warning) }}
    </p>
    <ProblemNote v-if="task.state === 'failed'" :problem="task.ending" />
    <p v-else-if="task.state === 'waiting' && task.ending" class="banner">{{ say(task.ending) }}</p>
    <JobFacts v-if="!logFirst" :job="job" :task="task" />
    <p v-if="!job.spec" class="muted">{{ t('jobs.private', { member: job.member }) }}</p>
    <p v-if="earlier?.ending" class="banner">
      {{ t('jobs.attemptOn', { number: attempt, node: earlier.node }) }} {{ say(earlier.ending) }}
    </p>
    <template v-if="task.node && job.spec">
      <LogView
        v-if="job.files !== 'deleted'"
        :id="id"
        :key="`${task.name} ${attempt}`"
        :task="task.name"
        :attempt="attempt"
        :unreachable="task.state === 'unknown'"
      >
        <select
          v-if="task.attempts > 1"
          :value="attempt"
          :aria-label="t('terms.attempt')"
          @change="chosenAttempt = Number(($event.target as HTMLSelectElement).value)"
        >
          <option v-for="number in task.attempts" :key="number" :value="number">
            {{ t('jobs.attemptOf', { number }) }}
          </option>
        </select>
      </LogView>
      <JobFacts v-if="logFirst" :job="job" :task="task" />
      <FilesPanel
        v-if="task.state !== 'unknown' && task.sent === null"
        :key="`${task.name} ${attempt} ${task.state} ${job.files === 'deleted'}`"
        :job="job"
        :task="task"
        :attempt="attempt"
        @download="download({ task: task.name, attempt, only: $event })"
      >
        <button v-if="job.endedAt && job.files !== 'deleted'" class="danger" @click="deleting = true">
          <Trash2 />{{ t('files.delete') }}
        </button>
      </FilesPanel>
    </template>
    <JobUsePanel :job="job" />

    <DownloadDialog v-if="downloading" :request="downloading" @close="downloading = undefined" />
    <DeleteFilesDialog v-if="deleting" :ids="[id]" @close="deleting = false" />
  </template>
</template>

<style scoped>
.title {
  flex: 1 1 300px;
  gap: 12px;
  min-width: 0;
}
</style>
