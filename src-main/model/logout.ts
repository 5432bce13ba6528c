import { notice, type Notice } from './notices'

/** What systemd's logind would do with Labyard's account on a node. */
export interface LogoutRules {
  account: string
  /** Where a task runs unless it has a scope: in the login's session, under the account's own systemd, or in neither. */
  origin: 'session' | 'manager' | 'elsewhere'
  lingers: boolean
  /** Tasks get scopes of their own. */
  hasScopes: boolean
  /** They would, if the account lingered. */
  mayGetScopes: boolean
  killsProcesses: boolean
  removesIpc: boolean
  /** How long logind waits after the last session before it clears up. */
  stopDelaySeconds: number
}

export type Harm = 'killed' | 'memoryDeleted'
export type Doubt = 'otherSession' | 'noReturn' | 'noSession' | 'longDelay' | 'notRun'
export type Outcome = { harm: Harm | null } | { doubt: Doubt }

/** The last trial, which counts for as long as its rules hold. Undefined without logind. */
export type Logout = { rules: LogoutRules; at: number; outcome: Outcome } | undefined

/** Where the account lingers, little can go wrong, and a desk's owner may never log out. */
const DOUBT_SHOWN_MS = 3_600_000

export const awaitsTrial = (logout: Logout): boolean =>
  logout !== undefined && 'doubt' in logout.outcome && logout.outcome.doubt === 'notRun'

function harmByRules({ origin, lingers, hasScopes, killsProcesses, removesIpc }: LogoutRules): Harm | null {
  if (hasScopes) return null
  // A session lasts while it has processes, and until then logind deletes nothing of the account's.
  if (origin === 'session') return killsProcesses ? 'killed' : null
  if (lingers) return null
  return origin === 'manager' ? 'killed' : removesIpc ? 'memoryDeleted' : null
}

function outcomeUnder(rules: LogoutRules, trial: Logout): Outcome | undefined {
  const keys = Object.keys(rules) as (keyof LogoutRules)[]
  return trial && keys.every((key) => rules[key] === trial.rules[key]) ? trial.outcome : undefined
}

function harmOf(rules: LogoutRules, trial: Logout): Harm | null {
  const outcome = outcomeUnder(rules, trial)
  return outcome && 'harm' in outcome ? outcome.harm : harmByRules(rules)
}

/** Lingering spares a session's processes only by way of scopes. */
function remedyFor(harm: Harm, { account, origin, lingers, mayGetScopes }: LogoutRules): string {
  const name = /^\w[\w.@-]*$/.test(account) ? account : `'${account.replaceAll("'", `'\\''`)}'`
  const helps = harm === 'memoryDeleted' || origin !== 'session' || mayGetScopes
  if (helps && !lingers) return `sudo loginctl enable-linger ${name}`
  // Naming anyone takes away the default, which is root.
  const setting = harm === 'killed' ? 'KillExcludeUsers=root $0' : 'RemoveIPC=no'
  const folder = '/etc/systemd/logind.conf.d'
  const steps = [
    `mkdir -p ${folder}`,
    `printf "%s\\n" "[Login]" "${setting}" >>${folder}/labyard.conf`,
    'systemctl kill -s HUP systemd-logind',
  ]
  return `sudo sh -c '${steps.join(' && ')}' ${name}`
}

export function standingOf(rules: LogoutRules, trial: Logout): 'harmed' | 'survived' | 'lingers' | 'untried' {
  if (harmOf(rules, trial)) return 'harmed'
  return 'harm' in (outcomeUnder(rules, trial) ?? {}) ? 'survived' : rules.lingers ? 'lingers' : 'untried'
}

export function logoutWarnings(rules: LogoutRules, trial: Logout, now: number): Notice[] {
  const { account } = rules
  const harm = harmOf(rules, trial)
  if (harm) return [notice('logoutHarms', { harm, account, command: remedyFor(harm, rules) })]
  const outcome = outcomeUnder(rules, trial)
  if (!trial || !outcome || 'harm' in outcome) return []
  const matters = !rules.lingers && rules.origin === 'session'
  return matters || now - trial.at < DOUBT_SHOWN_MS ? [notice('logoutUnproven', { ...outcome, account })] : []
}
