<script setup lang="ts">
import { ArrowUpDown, Ban, CircleHelp, Clock, Copy, RotateCw, Scaling, TriangleAlert } from '@lucide/vue'
import { computed, ref } from 'vue'
import { useRouter } from 'vue-router'
import { useAction } from '../app/action'
import { formatMoment, say, t } from '../app/i18n'
import { lab, useLive } from '../app/lab'
import ConfirmDialog from '../parts/ConfirmDialog.vue'
import ProblemNote from '../parts/ProblemNote.vue'
import StateBadge from '../parts/StateBadge.vue'
import { draft, draftOf } from '../submit/draft'
import JobUsePanel from '../use/JobUsePanel.vue'
import ChangeJobDialog from './ChangeJobDialog.vue'
import JobFacts from './JobFacts.vue'
import LogView from './LogView.vue'
import ResizeDialog from './ResizeDialog.vue'

const { id } = defineProps<{ id: number }>()
const router = useRouter()
const action = useAction()
const { data: job, problem } = useLive('jobs.show', ['jobs', 'nodes', 'queues'], () => ({ id }))
const task = computed(() => job.value?.tasks[0])
const copy = computed(() => job.value && draftOf(job.value))
const chosenAttempt = ref<number>()
const attempt = computed(() => chosenAttempt.value ?? task.value?.attempts ?? 1)
const confirming = ref(false)

const changing = ref(false)
const resizing = ref(false)
const cancel = () => lab.call('jobs.cancel', { ids: [id] })

async function runAgain(): Promise<void> {
  await router.push(`/jobs/${(await lab.call('jobs.runAgain', { id })).id}`)
}

async function editCopy(): Promise<void> {
  draft.value = copy.value ?? draft.value
  await router.push('/submit')
}
</script>

<template>
  <ProblemNote :problem="problem" />
  <template v-if="job && task">
    <header class="row">
      <h1 class="clip">
        <span class="muted">{{ t('jobs.numbered', { id }) }}</span> {{ job.name }}
      </h1>
      <span class="grow" role="status"><StateBadge :state="job.state" /></span>
      <button v-if="!job.endedAt" @click="changing = true"><ArrowUpDown />{{ t('jobs.change') }}</button>
      <button v-if="task.state === 'running' && !job.cancelRequested" @click="resizing = true">
        <Scaling />{{ t('jobs.resize') }}
      </button>
      <button v-if="copy" @click="editCopy"><Copy />{{ t('jobs.editCopy') }}</button>
      <button v-if="job.endedAt" @click="action.run(runAgain)"><RotateCw />{{ t('jobs.runAgain') }}</button>
      <button
        v-else
        class="danger"
        :disabled="job.cancelRequested"
        @click="job.startedAt ? (confirming = true) : action.run(cancel)"
      >
        <Ban />{{ t(job.cancelRequested ? 'jobs.cancelling' : 'jobs.cancel') }}
      </button>
    </header>
    <ProblemNote :problem="action.problem" />
    <p v-if="job.waiting" class="banner warning"><Clock />{{ say(job.waiting) }}</p>
    <p v-if="task.unknownSince" class="banner warning">
      <CircleHelp />{{ t('jobs.unknownSince', { node: task.node, time: formatMoment(task.unknownSince) }) }}
    </p>
    <p v-for="warning in task.warnings" :key="warning.code" class="banner warning">
      <TriangleAlert />{{ say(warning) }}
    </p>
    <ProblemNote v-if="task.state === 'failed'" :problem="task.ending" />
    <p v-else-if="task.ending?.code === 'preempted'" class="banner">{{ say(task.ending) }}</p>
    <JobFacts :job="job" :task="task" />
    <LogView
      v-if="task.node && job.spec"
      :id="id"
      :key="attempt"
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
    <JobUsePanel :job="job" />

    <ResizeDialog v-if="resizing" :id="id" :task="task" @close="resizing = false" />
    <ChangeJobDialog v-if="changing" :job="job" @close="changing = false" />
    <ConfirmDialog
      v-if="confirming"
      :title="t('jobs.cancelQuestion', { id })"
      :confirm="t('jobs.cancel')"
      :decline="t('jobs.keepRunning')"
      :work="cancel"
      @close="confirming = false"
    >
      <p>{{ t('jobs.cancelLead') }}</p>
    </ConfirmDialog>
  </template>
</template>

<style scoped>
header > .grow {
  flex: 1 0 auto;
  padding-left: 4px;
}
</style>
