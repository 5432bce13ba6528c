import type { Executor } from '../executor'
import { AgentChannel } from './channel'
import { withOverflow, type Link } from './shell'

/** Logs in, starts an agent and lets `attach` make an executor of it. Whatever fails leaves no connection open. */
export async function connectBy(
  logIn: () => Promise<Link>,
  attach: (link: Link, channel: AgentChannel) => Promise<Executor>,
): Promise<Executor> {
  const link = withOverflow(await logIn(), logIn)
  let channel: AgentChannel | undefined
  try {
    channel = await AgentChannel.open(link)
    return await attach(link, channel)
  } catch (error) {
    channel?.close()
    link.close()
    throw error
  }
}
