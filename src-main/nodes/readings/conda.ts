import type { CondaEnvironment } from '../executor'

const MOST_ENVIRONMENTS = 1000

/** From the lines of `probe_conda`. Where two have one name, the first that it found comes first. */
export function parseEnvironments(lines: string[]): CondaEnvironment[] {
  const found = new Map<string, boolean>()
  for (const line of lines) {
    const [, kind, prefix] = /^(installation|environment) (\/.*)$/.exec(line) ?? []
    if (prefix && found.size < MOST_ENVIRONMENTS)
      found.set(prefix.replace(/\/+/g, '/').replace(/\/$/, ''), kind === 'installation')
  }
  const parentOf = (prefix: string) => /^(.*)\/envs\/[^/]+$/.exec(prefix)?.[1]
  // An environment may hold a conda of its own without being anyone's base.
  const installations = [...found]
    .filter(([prefix, hasConda]) => hasConda && !parentOf(prefix))
    .map(([prefix]) => prefix)
  return [...found.keys()].map((prefix) => ({
    name: installations.includes(prefix) ? 'base' : prefix.slice(prefix.lastIndexOf('/') + 1),
    prefix,
    installation:
      installations.find((base) => base === prefix || base === parentOf(prefix)) ?? installations[0],
  }))
}
