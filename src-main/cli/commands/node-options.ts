import type { Command } from 'commander'
import type { NodeSettings } from '../../model/node'
import { parseCpus, parseMemory, parseRate, parseReserve } from '../../model/units'
import { parseWorkingHours } from '../../model/working-hours'
import { parsedBy } from '../run'

/** The setting that each option stands for. */
const SETTINGS = {
  ...{
    workdir: 'folder',
    cpus: 'cpuMilli',
    memory: 'memoryMiB',
    dedicated: 'dedicated',
    label: 'label',
    rack: 'rack',
  },
  ...{
    reserveCpus: 'reserveCpuMilli',
    reserveMemory: 'reserveMemoryMiB',
    owner: 'owner',
    hours: 'workingHours',
  },
  ...{ diskRate: 'diskRate', networkRate: 'networkRate', pin: 'pinning' },
} as const satisfies Record<string, keyof NodeSettings>

const NONE = Symbol('none')
export type OfferOptions = Partial<Record<keyof typeof SETTINGS, unknown>>

const orNone = <T>(parse: (text: string) => T) =>
  parsedBy((text) => (text.trim() === 'none' ? NONE : parse(text)))

export const withOfferOptions = (command: Command): Command =>
  command
    .option('--workdir <folder>', 'where the node keeps logs and outputs (default: ~/.labyard)')
    .option('--cpus <number>', 'CPUs to offer, which may exceed its cores', orNone(parseCpus))
    .option('--memory <size>', 'memory to offer (default: all but the reserve)', orNone(parseMemory))
    .option('--dedicated', 'nobody works at it, so outside CPU, disk and network load hold nothing back')
    .option('--label <label>', 'keep it for jobs that ask for this label', orNone(String))
    .option('--rack <name>', 'the rack or room that it stands in', orNone(String))
    .option(
      '--reserve-cpus <number>',
      'keep these free for whoever works at it',
      orNone((text) => parseReserve(text, parseCpus)),
    )
    .option(
      '--reserve-memory <size>',
      'default: a tenth',
      orNone((text) => parseReserve(text, parseMemory)),
    )
    .option('--owner <member>', 'who may take it back', orNone(String))
    .option('--hours <when>', 'take no work then, like "Mon-Fri 9:00-18:00"', orNone(parseWorkingHours))
    .option('--disk-rate <rate>', 'what its disk can do, like 500M (default: by its kind)', orNone(parseRate))
    .option('--network-rate <rate>', 'like 10Gbit/s (default: its link speed)', orNone(parseRate))
    .option('--pin', 'give each task cores of its own')

/** Only what was given. "none" gives undefined. */
export function settingsFrom(options: OfferOptions): Partial<NodeSettings> {
  return Object.fromEntries(
    Object.entries(SETTINGS).flatMap(([option, setting]) => {
      const value = options[option as keyof OfferOptions]
      return value === undefined ? [] : [[setting, value === NONE ? undefined : value]]
    }),
  )
}
