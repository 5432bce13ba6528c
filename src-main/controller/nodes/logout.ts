import type { LabNode } from '../../model/node'
import type { Conversation } from '../../nodes/connector'
import type { Call } from '../call'
import type { Context } from '../context'

/** For a machine that has been set up, and is not in the lab yet. */
export const withLogoutTried: (
  context: Context,
  node: LabNode,
  conversation: Conversation,
) => Promise<LabNode> = (_, node) => Promise.resolve(node)
export const checkLogout: (call: Call, name: string) => Promise<void> = () => Promise.resolve()
