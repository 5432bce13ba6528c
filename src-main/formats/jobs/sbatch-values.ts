// Slurm's ways of writing values, which differ from Labyard's own.
import { Refusal } from '../../model/notices'
import { parseMemory } from '../../model/units'

const MAX_HOSTS = 1000

const badValue = (text: string, example: string) => new Refusal('badSbatchValue', { text, example })

export function slurmCount(text: string): number {
  if (!/^\d{1,9}$/.test(text) || Number(text) === 0) throw badValue(text, '4')
  return Number(text)
}

/** MiB. A bare number counts them. */
export function slurmMemory(text: string): number {
  if (/^0+(?:[kmgt]b?)?$/i.test(text)) throw new Refusal('wholeNodeMemory', {})
  return parseMemory(/^\d+$/.test(text) ? `${text}M` : text)
}

/** Seconds, rounded up to a minute as Slurm does, or nothing for no limit. */
export function slurmTime(text: string): number | undefined {
  if (/^(?:infinite|unlimited|-1)$/i.test(text)) return undefined
  const [, days, clock] = /^(?:(\d+)-)?(\d+(?::\d+){0,2})$/.exec(text) ?? []
  if (!clock) throw badValue(text, '90 (minutes), 1:30:00 or 2-12:00:00')
  const parts = clock.split(':').map(Number)
  const [hours = 0, minutes = 0, seconds = 0] = days === undefined && parts.length < 3 ? [0, ...parts] : parts
  return ((Number(days ?? 0) * 24 + hours) * 60 + minutes + Math.ceil(seconds / 60)) * 60 || undefined
}

/** From `2`, `a100:2` or `a100`. */
export function slurmGpus(text: string): { count: number; model?: string } {
  const [, model, count = 1] =
    /^()(\d{1,9})$/.exec(text) ??
    /^([\w.-]*[a-z][\w.-]*|\d+(?=:))(?::(\d{1,9}))?$/i.exec(text.slice(0, 200)) ??
    []
  if (model === undefined) throw badValue(text, '2 or a100:2, with one model')
  return { count: Number(count), ...(model && { model: model.replaceAll('_', ' ') }) }
}

/** From `gpu1,node[01-03,07]`. */
export function slurmHosts(text: string): string[] {
  const bad = () => badValue(text, `gpu1,node[01-03], for up to ${MAX_HOSTS} nodes`)
  const hosts: string[] = []
  const add = (host: string, depth = 0): void => {
    const [, before, list, after] = /^([^[\]]*)\[([^[\]]+)\](.*)$/.exec(host) ?? []
    if (list === undefined) {
      // With a slash, Slurm reads the names from a file.
      if (/[[\]/]/.test(host) || hosts.push(host) > MAX_HOSTS) throw bad()
      return
    }
    for (const range of list.split(',')) {
      const [, first = '', last = first] = /^(\d{1,9})(?:-(\d{1,9}))?$/.exec(range) ?? []
      if (first === '' || Number(last) < Number(first) || depth > 5) throw bad()
      for (let number = Number(first); number <= Number(last); number++)
        add(`${before}${String(number).padStart(first.length, '0')}${after}`, depth + 1)
    }
  }
  if (text.length > 10 * MAX_HOSTS) throw bad()
  for (const host of text.match(/(?:\[[^\]]*\]|[^,\s])+/g) ?? []) add(host)
  return hosts
}
