import { ref } from 'vue'
import type { Input } from '../../src-main/contract/inputs'
import type { JobDetail } from '../../src-main/contract/views'
import { commandLine, defaultJobName, parseVariables } from '../../src-main/model/job'
import {
  exactDuration,
  exactMemory,
  exactRate,
  parseCpus,
  parseDuration,
  parseInteger,
  parseMemory,
  parseRate,
} from '../../src-main/model/units'
import { splitList } from '../../src-main/model/names'
import { optional } from '../app/action'

export const emptyDraft = () => ({
  ...{ command: '', cpus: '', memory: '', time: '', queue: '' },
  ...{ gpus: '', gpuMemory: '', gpuModel: '', diskRate: '', networkRate: '' },
  ...{ name: '', workdir: '', node: '', member: '', env: '', priority: '' },
  ...{ restartable: false, rack: '', preferred: false, label: '', exclude: '' },
})
export type Draft = ReturnType<typeof emptyDraft>

/** Outlives the screen, so a look at the nodes loses nothing that was typed. */
export const draft = ref(emptyDraft())

/** Nothing if the form cannot hold the job, because it has one variable on each line. */
export function draftOf({ name, queue, member, priority, spec }: JobDetail): Draft | undefined {
  if (!spec) return undefined
  const { node = '', rack = '', preferred = false, label = '', exclude = [] } = spec.placement
  const variables = Object.entries(spec.env).map((pair) => pair.join('='))
  if (variables.some((variable) => /[\r\n]/.test(variable))) return undefined
  return {
    command: commandLine(spec.command),
    cpus: String(spec.request.cpuMilli / 1000),
    memory: exactMemory(spec.request.memoryMiB),
    gpus: spec.request.gpus > 0 ? String(spec.request.gpus) : '',
    gpuMemory: spec.gpuMemoryMiB ? exactMemory(spec.gpuMemoryMiB) : '',
    gpuModel: spec.gpuModel ?? '',
    diskRate: spec.diskRate ? exactRate(spec.diskRate) : '',
    networkRate: spec.networkRate ? exactRate(spec.networkRate) : '',
    time: spec.timeLimitSeconds ? exactDuration(spec.timeLimitSeconds) : '',
    queue,
    name: name === defaultJobName(spec.command) ? '' : name,
    workdir: spec.workdir ?? '',
    ...{ node, rack, preferred, label, exclude: exclude.join(', '), restartable: spec.restartable },
    priority: priority === 0 ? '' : String(priority),
    member,
    env: variables.join('\n'),
  }
}

export function requestOf(typed: Draft): Input<'jobs.submit'> {
  return {
    command: { shell: typed.command },
    cpuMilli: optional(typed.cpus, parseCpus),
    memoryMiB: optional(typed.memory, parseMemory),
    gpus: optional(typed.gpus, (text) => parseInteger(text, 'gpus')),
    gpuMemoryMiB: optional(typed.gpuMemory, (text) => parseMemory(text, 'gpuMemoryMiB')),
    gpuModel: optional(typed.gpuModel),
    diskRate: optional(typed.diskRate, parseRate),
    networkRate: optional(typed.networkRate, (text) => parseRate(text, 'networkRate')),
    timeLimitSeconds: optional(typed.time, parseDuration),
    queue: optional(typed.queue),
    name: optional(typed.name),
    workdir: optional(typed.workdir),
    priority: optional(typed.priority, (text) => parseInteger(text, 'priority')),
    restartable: typed.restartable,
    node: optional(typed.node),
    rack: optional(typed.rack),
    preferred: typed.preferred || undefined,
    label: optional(typed.label),
    exclude: optional(typed.exclude, splitList),
    member: optional(typed.member),
    env: parseVariables(typed.env.split('\n').filter((line) => !/^\s*(#|$)/.test(line))),
  }
}
