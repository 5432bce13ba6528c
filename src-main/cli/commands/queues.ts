import type { Command } from 'commander'
import { formatResources } from '../../model/units'
import { runsWithController, table } from '../run'

export function addQueueCommands(program: Command): void {
  const queue = program.command('queue').description('see the queues')
  runsWithController(queue.command('list').description('list every queue'), async (client) => {
    const queues = await client.call('queues.list', {})
    const rows = queues.map((view) => [
      view.path,
      `${view.guaranteedPercent}%`,
      `${view.maximumPercent}%`,
      formatResources(view.used),
      view.waitingTasks,
    ])
    return { json: queues, text: table([['QUEUE', 'GUARANTEE', 'MAXIMUM', 'IN USE', 'WAITING'], ...rows]) }
  })

  const member = program.command('member').description('add and list members')
  runsWithController(
    member.command('add').description('add a member').argument('<name>'),
    async (client, name: string) => {
      await client.call('members.add', { name })
      return { json: { name }, text: '' }
    },
  )
  runsWithController(member.command('list').description('list the members'), async (client) => {
    const members = await client.call('members.list', {})
    const rows = members.map((view) => [view.name, formatResources(view.used), view.waitingTasks])
    return { json: members, text: table([['NAME', 'IN USE', 'WAITING'], ...rows]) }
  })
}
