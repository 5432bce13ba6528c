import type { Logout } from '../model/logout'
import type { LabNode } from '../model/node'
import type { AgentChannel } from './agent/channel'

/** Logs in, does `work` with an agent, and logs out. */
export type Visit = <T>(work: (channel: AgentChannel) => Promise<T>) => Promise<T>

export const arrangeForLogout: (channel: AgentChannel) => Promise<Logout> = () => Promise.resolve(undefined)
export const tryLogout: (node: LabNode, visit: Visit) => Promise<Logout> = () => Promise.resolve(undefined)
