// Parses what resources/node/logout.sh prints.
import type { LogoutRules } from '../../model/logout'
import { count, groupByFile, sum, words } from './text'

/** logind never deletes the shared memory of a system account. */
const LAST_SYSTEM_UID = 999
const SECONDS_IN: Record<string, number> = { us: 1e-6, ms: 1e-3, s: 1, min: 60 }
const LONGEST_DELAY_SECONDS = 3600

/** From a span such as `1min 30s`. With `infinity` logind never acts, so there is nothing to wait for. */
function secondsIn(span: string): number {
  const parts = words(span).map((part) => {
    const [, amount, unit = ''] = /^([\d.]+)(\w+)$/.exec(part) ?? []
    return count(amount) * (SECONDS_IN[unit] ?? LONGEST_DELAY_SECONDS)
  })
  return Math.min(LONGEST_DELAY_SECONDS, Math.ceil(sum(parts) || 0))
}

const propertyIn = (lines: string[], name: string): string | undefined =>
  lines.find((line) => line.startsWith(`${name}=`))?.slice(name.length + 1)

/** The login that the agent belongs to. */
export const sessionIn = (text: string): string | undefined =>
  /^\/proc\/self\/cgroup:.{0,200}\/session-(\w{1,20})\.scope$/m.exec(text)?.[1]

/** This is known even when logind is too slow to give its rules. */
export const hasScopesIn = (lines: string[]): boolean => lines.some((line) => /^scope\b/.test(line))

export function parseLogoutRules(text: string): LogoutRules | null {
  const lines = text.split('\n')
  const files = groupByFile(lines)
  const setting = (name: string) => propertyIn(files('logind'), name)
  const [, uid, account] = /^account (\d+) ([^\p{C}]{1,256})$/mu.exec(text) ?? []
  if (account === undefined || setting('KillUserProcesses') === undefined) return null

  const only = setting('KillOnlyUsers')
  const isSpared = words(setting('KillExcludeUsers') || 'root').includes(account)
  const cgroups = files('/proc/self/cgroup')
  const isUnderManager = cgroups.some((line) => /\/user@\d+\.service\//.test(line))
  const lingers = lines.includes('lingers')
  return {
    account,
    origin: sessionIn(text) ? 'session' : isUnderManager ? 'manager' : 'elsewhere',
    lingers,
    hasScopes: hasScopesIn(lines),
    // Only cgroup v2 has a single line, numbered 0.
    mayGetScopes: !lingers && cgroups.every((line) => line.startsWith('0:')),
    killsProcesses:
      !isSpared && (only ? words(only).includes(account) : setting('KillUserProcesses') === 'yes'),
    removesIpc: setting('RemoveIPC') !== 'no' && count(uid) > LAST_SYSTEM_UID,
    stopDelaySeconds: secondsIn(setting('UserStopDelayUSec') ?? ''),
  }
}

/** The ids of the logins that are still open. Since systemd 256, the account's own systemd is listed too. */
export function parseSessions(text: string): string[] {
  return text.split('\n\n').flatMap((block) => {
    const [id, kind, state] = ['Id', 'Class', 'State'].map((name) => propertyIn(block.split('\n'), name))
    return id && state !== 'closing' && !kind?.startsWith('manager') ? [id] : []
  })
}
