import { Refusal } from '../../model/notices'
import { lastLine, type AgentChannel } from './channel'
import { INSTALLED_SCRIPTS, scriptsVersion } from './scripts'

/** Refuses a machine that the agent cannot work on. */
export async function check(
  channel: AgentChannel,
): Promise<{ hostname: string; home: string; bootId: string }> {
  const lines = (await channel.text('check')).split('\n')
  const values = (key: string) =>
    lines.filter((line) => line.startsWith(`${key} `)).map((line) => line.slice(key.length + 1))

  const [system = ''] = values('system')
  if (system !== 'Linux') throw new Refusal('notLinux', { system })
  if (values('missing').length > 0) throw new Refusal('missingTools', { tools: values('missing') })
  if (lines.includes('unmarkable')) throw new Refusal('cannotMarkTasks', {})
  return { hostname: values('hostname').join(), home: values('home').join(), bootId: values('boot').join() }
}

export async function install(channel: AgentChannel, root: string): Promise<void> {
  const { status, body } = await channel.request('install', root, scriptsVersion(), ...INSTALLED_SCRIPTS)
  const folder = root.slice(0, root.lastIndexOf('/')) || '/'
  if (status !== 0) throw new Refusal('cannotInstall', { folder, detail: lastLine(body) }, 'folder')
}
