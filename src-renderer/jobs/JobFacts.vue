<script setup lang="ts">
import { computed } from 'vue'
import { RouterLink } from 'vue-router'
import type { JobDetail, TaskView } from '../../src-main/contract/views'
import { commandLine } from '../../src-main/model/job'
import {
  formatBytes,
  formatDuration,
  formatMemory,
  formatRate,
  formatResources,
} from '../../src-main/model/units'
import { formatMoment, t } from '../app/i18n'
import ElapsedTime from '../parts/ElapsedTime.vue'

const { job, task } = defineProps<{ job: JobDetail; task: TaskView }>()

const facts = computed(() => {
  const { usage, peakMemoryMiB, cpuSeconds, grant } = task
  const { gpuModel, diskRate, networkRate, expected } = job.spec ?? {}
  const isResized =
    grant && (grant.cpuMilli !== job.request.cpuMilli || grant.memoryMiB !== job.request.memoryMiB)
  const { timeLimitSeconds, placement: { node, rack, preferred, label, exclude } = {} } = job.spec ?? {}
  const place = [node, rack].filter(Boolean).join(', ')
  return Object.entries({
    exitCode: task.exitCode,
    request: formatResources(job.request, job.gpuMemoryMiB),
    resized: isResized ? formatResources({ ...grant, gpus: 0 }) : null,
    bookedAt:
      expected?.memoryMiB && !isResized
        ? t('jobs.asLastRun', { memory: formatMemory(expected.memoryMiB) })
        : null,
    gpuModel: gpuModel ?? null,
    cards: grant?.gpus.join(', ') || null,
    cores: grant?.cores.join(', ') || null,
    diskRate: diskRate ? formatRate(diskRate) : null,
    networkRate: networkRate ? formatRate(networkRate) : null,
    using: usage && formatResources({ ...usage, gpus: 0 }, usage.gpuMemoryMiB),
    diskIo:
      usage &&
      t('nodes.readWrite', {
        read: formatBytes(usage.diskReadRate),
        written: formatBytes(usage.diskWriteRate),
      }),
    peakMemory: peakMemoryMiB && formatMemory(peakMemoryMiB),
    cpuTime: cpuSeconds === null ? null : formatDuration(cpuSeconds),
    timeLimit: timeLimitSeconds ? formatDuration(timeLimitSeconds) : null,
    queue: job.queue,
    member: job.member,
    priority: job.priority || null,
    restartable: t(`queueChoices.${job.restartable}`),
    placement: (place && (preferred ? t('jobs.preferred', { place }) : place)) || null,
    label: label ?? null,
    exclude: exclude?.join(', ') || null,
    submitted: formatMoment(job.submittedAt),
    ended: job.endedAt && formatMoment(job.endedAt),
  }).filter(([, value]) => value !== null)
})
const texts = computed(() =>
  Object.entries({
    command: job.spec && commandLine(job.spec.command),
    workdir: task.folder ?? job.spec?.workdir,
    environment: Object.entries(job.spec?.env ?? {})
      .map((pair) => pair.join('='))
      .join('\n'),
  }).filter(([, text]) => text),
)
</script>

<template>
  <dl class="panel facts">
    <template v-if="task.node">
      <div>
        <dt>{{ t('terms.node') }}</dt>
        <dd>
          <RouterLink :to="{ name: 'node', params: { name: task.node } }">{{ task.node }}</RouterLink>
        </dd>
      </div>
      <div>
        <dt>{{ t('terms.ranFor') }}</dt>
        <dd><ElapsedTime :from="task.startedAt" :to="task.endedAt" /></dd>
      </div>
    </template>
    <div v-for="[term, value] in facts" :key="term">
      <dt>{{ t(`terms.${term}`) }}</dt>
      <dd>{{ value }}</dd>
    </div>
    <div v-for="[term, text] in texts" :key="term" class="whole">
      <dt>{{ t(`terms.${term}`) }}</dt>
      <dd class="code">{{ text }}</dd>
    </div>
  </dl>
</template>

<style scoped>
.code {
  max-height: 90px;
  overflow: auto;
  white-space: pre-wrap;
}
</style>
