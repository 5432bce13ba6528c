import type { Command } from 'commander'
import type { Client } from '../../contract/api'
import { inWords } from '../../contract/words'
import { notice } from '../../model/notices'
import { runsWithController, worded, type Output } from '../run'

async function standing(client: Client): Promise<Output> {
  const [{ superseded, recovery }, members] = await Promise.all([
    client.call('lab.status', {}),
    client.call('members.list', {}),
  ])
  const unconfirmed = members.filter((member) => member.unconfirmed).map(({ name }) => name)
  const lines = [
    superseded && inWords(superseded),
    recovery && inWords(notice('recovering', { nodes: recovery.unheard })),
    unconfirmed.length > 0 && `Members to confirm with "labyard member confirm": ${unconfirmed.join(', ')}`,
  ]
  return {
    json: { superseded: worded(superseded), unheard: recovery?.unheard ?? [], unconfirmed },
    text: lines.filter(Boolean).join('\n') || 'Nothing is held.',
  }
}

export function addRecoveryCommands(program: Command): void {
  const recovery = program.command('recovery').description('finish a restore or a takeover')
  runsWithController(
    recovery.command('show', { isDefault: true }).description('say what is held, and why'),
    standing,
  )
  for (const [name, method, description] of [
    [
      'release',
      'recovery.release',
      'start jobs now; whatever ran on a node that has not answered may run again',
    ],
    ['take-over', 'recovery.takeOver', 'take the lab from the other controller, which then stands down'],
  ] as const) {
    runsWithController(recovery.command(name).description(description), async (client) => {
      await client.call(method, {})
      return standing(client)
    })
  }
}
