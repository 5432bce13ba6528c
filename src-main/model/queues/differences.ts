import type { QueuePlan } from './config'
import { resolveQueues } from './tree'

export interface Difference {
  key: string
  from: unknown
  to: unknown
}

export interface PlanDifferences {
  added: string[]
  removed: string[]
  changed: { path: string; settings: Difference[] }[]
  lab: Difference[]
}

const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null

export function settingDifferences(before: object, after: object, except?: string): Difference[] {
  const [from, to] = [before as Record<string, unknown>, after as Record<string, unknown>]
  const isSame = (a: unknown, b: unknown) =>
    a === b || (isObject(a) && isObject(b) && settingDifferences(a, b).length === 0)
  return Object.keys({ ...from, ...to })
    .filter((key) => key !== except && !isSame(from[key], to[key]))
    .map((key) => ({ key, from: from[key], to: to[key] }))
}

export function planDifferences(before: QueuePlan, after: QueuePlan): PlanDifferences {
  const [old, fresh] = [resolveQueues(before.root), resolveQueues(after.root)]
  const changed = [...fresh.values()].map(({ path, config }) => ({
    path,
    settings: settingDifferences(old.get(path)?.config ?? config, config, 'children'),
  }))
  return {
    added: [...fresh.keys()].filter((path) => !old.has(path)),
    removed: [...old.keys()].filter((path) => !fresh.has(path)),
    changed: changed.filter(({ settings }) => settings.length > 0),
    lab: settingDifferences(before, after, 'root'),
  }
}

export const isUnchanged = ({ added, removed, changed, lab }: PlanDifferences): boolean =>
  added.length + removed.length + changed.length + lab.length === 0
