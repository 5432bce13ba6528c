import { needsCode } from '../../model/login'
import { awaitsTrial, type Logout } from '../../model/logout'
import type { LabNode } from '../../model/node'
import { notice, Refusal } from '../../model/notices'
import type { Conversation } from '../../nodes/connector'
import type { Call } from '../call'
import type { Context } from '../context'

const withoutReturn = (logout: Logout): Logout => logout && { ...logout, outcome: { doubt: 'noReturn' } }

/** For a machine that has been set up, and is not in the lab yet. It joins however the trial goes. */
export async function withLogoutTried(
  { connector }: Context,
  node: LabNode,
  conversation: Conversation,
): Promise<LabNode> {
  if (!awaitsTrial(node.logout)) return node
  if (needsCode(node)) return { ...node, logout: withoutReturn(node.logout) }
  try {
    conversation.onStep('logout')
  } catch {
    return node
  }
  return { ...node, logout: await connector.tryLogout(node).catch(() => withoutReturn(node.logout)) }
}

export async function checkLogout({ lab }: Call, name: string): Promise<void> {
  const node = lab.fleet.named(name)
  await node.connected()
  const rules = node.reading?.abilities.logout
  if (!rules) return
  if (needsCode(node.record))
    throw new Refusal('logoutUnproven', { doubt: 'noReturn', account: rules.account })
  if (lab.attempts.on(node).size > 0) throw new Refusal('logoutTrialWaits', { name })

  await node.whileHeld(async () => {
    try {
      node.disconnect(notice('connecting', {}))
      const logout = await lab.context.connector.tryLogout(node.record)
      node.save({ ...node.record, logout })
    } finally {
      await node.connect()
    }
  })
}
