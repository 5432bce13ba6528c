import { DEFAULT_FOLDER, type NodeSettings } from '../../src-main/model/node'
import {
  exactMemory,
  exactRate,
  parseCpus,
  parseMemory,
  parseRate,
  parseReserve,
} from '../../src-main/model/units'
import { formatWorkingHours, parseWorkingHours } from '../../src-main/model/working-hours'
import { optional } from '../app/action'

const shown = <T>(value: T | undefined, format: (value: T) => string): string =>
  value === undefined ? '' : format(value)
const exactCpus = (cpuMilli: number): string => String(cpuMilli / 1000)

export function typedSettings(settings: NodeSettings) {
  const { folder, dedicated, pinning = false, label = '', rack = '', owner = '' } = settings
  return {
    ...{ folder, dedicated, pinning, label, rack, owner },
    cpus: shown(settings.cpuMilli, exactCpus),
    memory: shown(settings.memoryMiB, exactMemory),
    reserveCpus: shown(settings.reserveCpuMilli, exactCpus),
    reserveMemory: shown(settings.reserveMemoryMiB, exactMemory),
    diskRate: shown(settings.diskRate, exactRate),
    networkRate: shown(settings.networkRate, exactRate),
    hours: shown(settings.workingHours, formatWorkingHours),
  }
}

export function settingsOf(typed: ReturnType<typeof typedSettings>, before: NodeSettings): NodeSettings {
  const { dedicated, pinning, label, rack } = typed
  return {
    ...{ dedicated, pinning, label, rack },
    folder: optional(typed.folder) ?? DEFAULT_FOLDER,
    owner: optional(typed.owner),
    cpuMilli: optional(typed.cpus, parseCpus),
    memoryMiB: optional(typed.memory, parseMemory),
    reserveCpuMilli: optional(typed.reserveCpus, (text) =>
      parseReserve(text, () => parseCpus(text, 'reserveCpuMilli')),
    ),
    reserveMemoryMiB: optional(typed.reserveMemory, (text) =>
      parseReserve(text, () => parseMemory(text, 'reserveMemoryMiB')),
    ),
    diskRate: optional(typed.diskRate, parseRate),
    networkRate: optional(typed.networkRate, (text) => parseRate(text, 'networkRate')),
    // Hours that were not touched keep the time zone that they were typed in.
    workingHours:
      typed.hours === typedSettings(before).hours
        ? before.workingHours
        : optional(typed.hours, parseWorkingHours),
  }
}
