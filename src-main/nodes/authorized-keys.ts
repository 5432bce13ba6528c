import type { AgentChannel } from './agent/channel'
import { Turns } from './turns'

export const markedLine = (entry: string, mark: string): string => `${entry} labyard-${mark}`

export const loginLines = (keys: string[], mark: string): string[] =>
  keys.map((key) => markedLine(`no-agent-forwarding,no-X11-forwarding ${key}`, mark))

export async function linesMarked(channel: AgentChannel, mark: string): Promise<string[]> {
  return (await channel.text('keys', mark)).split('\n').filter(Boolean)
}

/** Edits accounts' authorized_keys. One at a time for each user name, because nodes may share the file. */
export class AuthorizedKeys {
  private readonly turns = new Map<string, Turns>()

  /** Makes `lines` the only ones with this mark. */
  async set(channel: AgentChannel, user: string, mark: string, lines: string[]): Promise<void> {
    if ((await linesMarked(channel, mark)).join('\n') === lines.join('\n')) return
    const turns = this.turns.get(user) ?? new Turns(1)
    this.turns.set(user, turns)
    const endTurn = await turns.take()
    await channel.text('set_keys', mark, ...lines).finally(endTurn)
  }
}
