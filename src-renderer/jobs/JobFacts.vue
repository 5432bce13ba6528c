<script setup lang="ts">
import { computed } from 'vue'
import { RouterLink } from 'vue-router'
import type { JobDetail, TaskView } from '../../src-main/contract/job-views'
import { commandLine } from '../../src-main/model/command'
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

const spec = computed(() => job.stages.find(({ name }) => name === task.stage)?.spec ?? job.spec)

const facts = computed(() => {
  const { request } = job.stages.find(({ name }) => name === task.stage) ?? job
  const { retries, atOnce, after, startAt, environment } = spec.value ?? {}
  const { usage, peakMemoryMiB, cpuSeconds, grant } = task
  const { gpuModel, diskRate, networkRate, expected } = spec.value ?? {}
  const isResized = grant && (grant.cpuMilli !== request.cpuMilli || grant.memoryMiB !== request.memoryMiB)
  const { timeLimitSeconds, placement: { node, rack, preferred, label, exclude } = {} } = spec.value ?? {}
  const place = [node, rack].filter(Boolean).join(', ')
  return Object.entries({
    exitCode: task.exitCode,
    request: formatResources(request, spec.value ? spec.value.gpuMemoryMiB : job.gpuMemoryMiB),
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
    retries: retries ?? null,
    atOnce: atOnce ?? null,
    after: after?.map(({ id, on }) => (on === 'end' ? t('jobs.anyEnd', { id }) : id)).join(', ') ?? null,
    startAt: startAt ? formatMoment(startAt) : null,
    ...(environment && { [environment.kind]: environment.name }),
    queue: job.queue,
    member: job.member,
    runsAs: t(task.account ? 'jobs.accountNamed' : 'jobs.accountOf', {
      member: job.runsAs,
      account: task.account,
    }),
    priority: job.priority || null,
    restartable: t(`queueChoices.${job.restartable}`),
    placement: (place && (preferred ? t('jobs.preferred', { place }) : place)) || null,
    label: label ?? null,
    exclude: exclude?.join(', ') || null,
    submitted: formatMoment(job.submittedAt),
    ended: job.endedAt && formatMoment(job.endedAt),
  }).filter(([, value]) => value !== null)
})
const assignments = (values: Record<string, string>) => Object.entries(values).map((pair) => pair.join('='))
const texts = computed(() =>
  Object.entries({
    command: spec.value && commandLine(spec.value.command),
    parameters: assignments(task.parameters).join('  '),
    attached: spec.value?.upload && `${spec.value.upload.folder} (${formatBytes(spec.value.upload.bytes)})`,
    workdir: task.folder ?? spec.value?.workdir,
    outputs: spec.value?.outputs?.join('  '),
    setup: spec.value?.setup,
    environment: assignments(spec.value?.env ?? {}).join('\n'),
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
.whole {
  display: grid;
  grid-template-columns: 110px minmax(0, 1fr);
}
.whole + .whole {
  margin-top: -6px;
}
.code {
  max-height: 90px;
  overflow: auto;
  white-space: pre-wrap;
}
</style>
