import type { Command } from 'commander'
import { inWords } from '../../contract/words'
import { formatResources } from '../../model/units'
import { each, listOf, runsWithController, table, when, wholeNumber, worded } from '../run'
import { addKeyCommands, KEY_HELP, keysIn } from './member-keys'

interface MemberOptions {
  group?: string[]
  admin?: boolean
  rename?: string
  key?: string[]
}

export function addMemberCommands(program: Command): void {
  const member = program.command('member').description('add, list, change and remove members')
  const group = program.command('group').description('add, list and remove groups')
  const named = (parent: Command, name: string, description: string) =>
    parent.command(name).description(description).argument('<name>')
  const withRights = (command: Command) =>
    command
      .option('--group <group>', 'may be repeated; the first is their primary group', listOf)
      .option('--admin', 'may do anything in the lab')

  const add = withRights(named(member, 'add', 'add a member')).option(
    '--key <key>',
    `their SSH public key: ${KEY_HELP}; may be repeated`,
    each(String),
  )
  runsWithController(add, async (client, name: string, { group: groups, admin, key }: MemberOptions) => {
    await client.call('members.add', { name, groups, admin, keys: key && (await keysIn(add, key)) })
    return { json: { name }, text: '' }
  })
  addKeyCommands(member)

  const remove = named(
    member,
    'remove',
    'remove a member, end their connections, and strike them from every queue',
  ).option('--cancel-jobs', 'also if they have unfinished jobs')
  runsWithController(remove, async (client, name: string, { cancelJobs }: { cancelJobs?: boolean }) => {
    await client.call('members.remove', { name, cancelJobs })
    return { json: { name }, text: '' }
  })

  const set = withRights(named(member, 'set', 'change a member; --group replaces all their groups'))
    .option('--no-admin')
    .option('--rename <name>')
  runsWithController(set, async (client, name: string, options: MemberOptions) => {
    await client.call('members.update', {
      name,
      newName: options.rename,
      groups: options.group,
      admin: options.admin,
    })
    return { json: { name: options.rename ?? name }, text: '' }
  })

  const confirm = member
    .command('confirm')
    .description('let members back in after a restore')
    .argument('<names...>')
  runsWithController(confirm, async (client, names: string[]) => {
    await client.call('members.confirm', { names })
    return { json: { names }, text: '' }
  })

  runsWithController(member.command('list').description('list the members'), async (client) => {
    const members = await client.call('members.list', {})
    const rows = members.map((view) => [
      view.name,
      [view.admin && 'admin', view.unconfirmed && 'unconfirmed'].filter(Boolean).join(),
      view.groups.join(),
      formatResources(view.used),
      formatResources(view.fairShare),
      view.waitingTasks,
    ])
    return {
      json: members,
      text: table([['NAME', 'ROLE', 'GROUPS', 'IN USE', 'FAIR SHARE', 'WAITING'], ...rows]),
    }
  })

  runsWithController(group.command('list').description('list the groups'), async (client) => {
    const groups = await client.call('groups.list', {})
    return { json: groups, text: groups.join('\n') }
  })

  for (const [command, method] of [
    [named(group, 'add', 'add a group'), 'groups.add'],
    [named(group, 'remove', 'remove a group, and strike it from every queue'), 'groups.remove'],
  ] as const) {
    runsWithController(command, async (client, name: string) => {
      await client.call(method, { name })
      return { json: { name }, text: '' }
    })
  }

  const audit = program
    .command('audit')
    .description('list administrative changes, newest first')
    .option('--limit <number>', 'default: 100', wholeNumber)
  runsWithController(audit, async (client, { limit }: { limit?: number }) => {
    const entries = await client.call('audit.list', { limit })
    const rows = entries.map(({ at, actor, change }) => [when(at), actor, inWords(change)])
    return {
      json: entries.map((entry) => ({ ...entry, change: worded(entry.change) })),
      text: table([['WHEN', 'WHO', 'WHAT'], ...rows]),
    }
  })
}
