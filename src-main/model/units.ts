import { Refusal } from './notices'
import type { ResourceKind, Resources } from './resources'

const NUMBER = String.raw`(\d+(?:\.\d*)?|\.\d+)`
const MIB_PER_UNIT: Record<string, number> = { k: 1 / 1024, m: 1, g: 1024, t: 1024 ** 2 }
const SECONDS_PER_UNIT: Record<string, number> = { s: 1, m: 60, h: 3600, d: 86_400 }
const DURATION_PART = new RegExp(
  String.raw`${NUMBER}\s*(s(?:ec(?:ond)?s?)?|m(?:in(?:ute)?s?)?|h(?:(?:ou)?rs?)?|d(?:ays?)?)\s*`,
  'g',
)

/** Milli-CPUs from `2` or `0.5`. */
export function parseCpus(text: string, field = 'cpuMilli'): number {
  if (!new RegExp(`^${NUMBER}$`).test(text.trim()) || Number(text) === 0)
    throw new Refusal('badCpus', { text }, field)
  return Math.round(Number(text) * 1000)
}

export function parseNumber(text: string): number {
  if (!new RegExp(`^-?${NUMBER}$`).test(text.trim())) throw new Refusal('badNumber', { text })
  return Number(text)
}

export function parseInteger(text: string, field?: string): number {
  if (!/^[-+]?\d{1,15}$/.test(text.trim())) throw new Refusal('badNumber', { text }, field)
  return Number(text)
}

/** MiB from `512M`, `4g` or `1.5 GiB`. A bare number is refused: people mean different units by it. */
export function parseMemory(text: string, field = 'memoryMiB'): number {
  const [, amount, unit = ''] =
    new RegExp(`^${NUMBER}\\s*([kmgt])(?:i?b)?$`).exec(text.trim().toLowerCase()) ?? []
  const scale = MIB_PER_UNIT[unit]
  if (scale === undefined || Number(amount) === 0) throw new Refusal('badMemory', { text }, field)
  return Math.ceil(Number(amount) * scale)
}

/** Unlike a request, a reserve may be nothing. */
export const parseReserve = (text: string, parse: (text: string) => number): number =>
  /^0+\s*([kmgt](i?b)?)?$/i.test(text.trim()) ? 0 : parse(text)

/** Bytes a second from `200M`, `200 MB/s` or, in bits as networks are sold, `1 Gbit/s` and `100Mbps`. */
export function parseRate(text: string, field = 'diskRate'): number {
  const [, amount, prefix = '', unit = ''] =
    new RegExp(`^${NUMBER}\\s*([kmg])(i?b|bits?)?(?:/s|ps)?$`, 'i').exec(text.trim()) ?? []
  const power = 'kmg'.indexOf(prefix.toLowerCase()) + 1
  if (amount === undefined || Number(amount) === 0) throw new Refusal('badRate', { text }, field)
  const isBits = /^bit/i.test(unit) || /[^B]ps$|[KMG]b\/s$/.test(text.trim())
  return Math.ceil(Number(amount) * (isBits ? 1000 ** power / 8 : 1024 ** power))
}

/** Seconds from `90m`, `1h 30m`, `1:30:00` or `2-12:00:00`. `1:30` is refused, as it has two readings. */
export function parseDuration(text: string, field = 'timeLimitSeconds'): number {
  const clean = text.trim().toLowerCase()
  const clock = /^(?:(\d+)-)?(\d+):([0-5]?\d):([0-5]?\d)$/.exec(clean)
  const spelled = clock ? `${clock[1] ?? 0}d${clock[2]}h${clock[3]}m${clock[4]}s` : clean
  let seconds = 0
  const rest = spelled.replace(DURATION_PART, (_, amount: string, unit: string) => {
    seconds += Number(amount) * (SECONDS_PER_UNIT[unit.charAt(0)] ?? 0)
    return ''
  })
  if (rest !== '' || seconds === 0) throw new Refusal('badDuration', { text }, field)
  return Math.ceil(seconds)
}

const rounded = (value: number, digits: number): string => String(Number(value.toFixed(digits)))

export const formatCpus = (cpuMilli: number): string => rounded(cpuMilli / 1000, 2)

export const formatPercentage = (percent: number): string => `${rounded(percent, 2)}%`

export function formatBytes(bytes: number): string {
  const units = ['B', 'KiB', 'MiB', 'GiB', 'TiB']
  const step = Math.min(units.length - 1, Math.max(0, Math.floor(Math.log2(bytes) / 10)))
  const value = bytes / 1024 ** step
  return `${rounded(value, step < 3 || value >= 100 ? 0 : 1)} ${units[step]}`
}

export const formatMemory = (mib: number): string => (mib === 0 ? '0 MiB' : formatBytes(mib * 1024 ** 2))

/** For a limit, which `formatMemory` must not show as more than it is. */
export function roundedDown(mib: number): number {
  const step = mib < 1024 ? 1 : mib < 102_400 ? 102.4 : mib < 1024 ** 2 ? 1024 : 1024 ** 2 / 10
  return Math.floor(mib / step + 1e-9) * step
}

export const formatRate = (bytes: number): string => `${formatBytes(bytes)}/s`

export const exactRate = (bytes: number): string =>
  bytes % 1024 === 0 ? `${bytes / 1024 ** 2}M` : `${bytes / 125_000}Mbit/s`

/** Unlike `formatMemory`, this parses back to the same amount. */
export const exactMemory = (mib: number): string => (mib % 256 === 0 ? `${mib / 1024}G` : `${mib}M`)

function durationParts(seconds: number): string[] {
  const whole = Math.max(0, Math.round(seconds))
  const amounts = { d: whole / 86_400, h: (whole / 3600) % 24, m: (whole / 60) % 60, s: whole % 60 }
  const parts = Object.entries(amounts).filter(([, amount]) => amount >= 1)
  return parts.length > 0 ? parts.map(([unit, amount]) => `${Math.floor(amount)}${unit}`) : ['0s']
}

export const formatDuration = (seconds: number): string => durationParts(seconds).slice(0, 2).join(' ')
export const exactDuration = (seconds: number): string => durationParts(seconds).join(' ')

export function formatAmount(kind: ResourceKind, amount: number): string {
  switch (kind) {
    case 'cpuMilli':
      return `${formatCpus(amount)} CPU`
    case 'memoryMiB':
      return formatMemory(amount)
    case 'gpus':
      return `${rounded(amount, 2)} GPU`
  }
}

export function formatResources(
  { cpuMilli, memoryMiB, gpus }: Resources,
  gpuMemoryMiB?: number | null,
): string {
  const parts = [formatAmount('cpuMilli', cpuMilli), formatMemory(memoryMiB)]
  if (gpuMemoryMiB) return [...parts, `${formatMemory(gpuMemoryMiB)} of a GPU`].join(' · ')
  return [...parts, ...(gpus > 0 ? [formatAmount('gpus', gpus)] : [])].join(' · ')
}
