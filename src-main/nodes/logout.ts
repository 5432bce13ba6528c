import { randomUUID } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import { awaitsTrial, type Logout, type LogoutRules, type Outcome } from '../model/logout'
import type { LabNode } from '../model/node'
import { lastLine, type AgentChannel } from './agent/channel'
import { parseLogoutRules, parseSessions, sessionIn } from './readings/logind'

/** Logs in, does `work` with an agent, and logs out. */
export type Visit = <T>(work: (channel: AgentChannel) => Promise<T>) => Promise<T>

const LONGEST_DELAY_SECONDS = 45
/** For logind to notice the logout, and to finish what it starts after its delay. */
const MARGIN_SECONDS = 3
/** After this the canary leaves by itself, in case nobody comes back for it. */
const CANARY_SECONDS = 300

interface Canary {
  name: string
  identity: string
  session: string | undefined
  /** The account had no other login. */
  wasAlone: boolean
}

async function loginsOn(channel: AgentChannel): Promise<Pick<Canary, 'session' | 'wasAlone'>> {
  const session = sessionIn(await channel.text('systemd'))
  return { session, wasAlone: parseSessions(await channel.text('sessions')).every((id) => id === session) }
}

/** Turns lingering on where the account may. What it returns stands until there has been a trial. */
export async function arrangeForLogout(channel: AgentChannel): Promise<Logout> {
  try {
    await channel.request('linger')
    const rules = parseLogoutRules(await channel.text('systemd'))
    if (!rules) return undefined
    const isSlow = rules.stopDelaySeconds > LONGEST_DELAY_SECONDS
    const doubt = rules.origin !== 'session' ? 'noSession' : isSlow ? 'longDelay' : 'notRun'
    return { rules, at: Date.now(), outcome: { doubt } }
  } catch {
    // The node works without this, and its readings bring the rules again.
    return undefined
  }
}

async function startCanary(channel: AgentChannel, { hasScopes }: LogoutRules): Promise<Canary> {
  const name = `labyard-canary-${randomUUID()}`
  const logins = await loginsOn(channel)
  const identity = lastLine(await channel.text('canary', name, CANARY_SECONDS, hasScopes ? 'yes' : ''))
  return { name, identity, ...logins }
}

async function collectCanary(channel: AgentChannel, canary: Canary): Promise<Outcome> {
  const left = (await channel.text('collect_canary', canary.name, canary.identity)).split('\n')
  if (!left.includes('process')) return { harm: 'killed' }
  if (!left.includes('memory')) return { harm: 'memoryDeleted' }
  const { session, wasAlone } = await loginsOn(channel)
  // The same session again is a shared connection that never closed.
  return canary.wasAlone && wasAlone && session !== canary.session
    ? { harm: null }
    : { doubt: 'otherSession' }
}

/** Rejects only if the first login fails. */
export async function tryLogout({ ssh }: LabNode, visit: Visit): Promise<Logout> {
  const { untried, canary } = await visit(async (channel) => {
    const untried = await arrangeForLogout(channel)
    if (!untried || !ssh || !awaitsTrial(untried)) return { untried }
    return { untried, canary: await startCanary(channel, untried.rules).catch(() => undefined) }
  })
  if (!untried || !canary) return untried && !ssh ? { ...untried, outcome: { doubt: 'noSession' } } : untried

  await sleep((untried.rules.stopDelaySeconds + MARGIN_SECONDS) * 1000)
  const outcome = await visit((channel) => collectCanary(channel, canary)).catch((): Outcome => ({
    doubt: 'noReturn',
  }))
  return { ...untried, outcome }
}
