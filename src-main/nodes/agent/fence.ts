import type { ExecutorEvents } from '../executor'
import type { AgentChannel } from './channel'
import { parseLaunch } from './launch-record'

/** Takes the node from whichever generation holds it. Returns the file that stands for the new one, or nothing. */
export async function fence(
  channel: AgentChannel,
  root: string,
  { generationAfter }: ExecutorEvents,
): Promise<string> {
  if (!generationAfter) return ''
  const lines = (await channel.text('holder', root)).trim().split('\n')
  const held = lines.map((line) => /^generation (\d{1,9}\.\w{1,32})$/.exec(line)?.[1]).find(Boolean)
  const generation = await generationAfter({ generation: held, lastLaunch: parseLaunch(lines.at(-1) ?? '') })
  const folder = `${root}/generation`
  const file = `${folder}/${generation}`
  await Promise.all([channel.text('fence', folder, held ?? '', generation), channel.text('serve_for', file)])
  return file
}
