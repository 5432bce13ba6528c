import type { Command } from 'commander'
import type { Client } from '../../contract/api'
import { Refusal } from '../../model/notices'
import { filesOf } from '../place'
import { runsWithController, table, type Output } from '../run'

/** No file is named like a key, which has spaces and a long run of base 64. */
const isKeyItself = (given: string): boolean => /AAAA|^(sk-)?(ssh|ecdsa)-\S+ |^-{4}/.test(given)

export const KEY_HELP = 'a .pub file, its text in quotes, or - for standard input'

export async function keysIn(command: Command, given: string[]): Promise<string> {
  const texts: string[] = []
  for (const each of given) {
    const text = isKeyItself(each) ? each : await filesOf(command).read(each, 1)
    if (!text.trim()) throw new Refusal('notAPublicKey', { text: '' })
    texts.push(text)
  }
  return texts.join('\n')
}

async function listKeys(client: Client, name?: string): Promise<Output> {
  const members = (await client.call('members.list', {})).filter(
    (member) => member.name === (name?.trim().normalize() ?? member.name),
  )
  if (members.length === 0) throw new Refusal('unknownMember', { name: name ?? '' })
  const keys = members.flatMap((member) => member.keys.map((key) => ({ member: member.name, ...key })))
  const rows = keys.map(({ member, fingerprint, type, comment }) => [member, fingerprint, type, comment])
  return { json: keys, text: table([['MEMBER', 'FINGERPRINT', 'TYPE', 'COMMENT'], ...rows]) }
}

export function addKeyCommands(member: Command): void {
  const key = member.command('key').description('add, list and remove the SSH keys that members connect with')

  const add = key
    .command('add')
    .description('add public keys')
    .argument('<name>')
    .argument('<keys...>', KEY_HELP)
  runsWithController(add, async (client, name: string, given: string[]) => {
    // A key that was pasted without quotes comes as several words.
    const isPasted = given.some((word, at) => word.startsWith('AAAA') && at > 0)
    await client.call('members.addKeys', {
      name,
      keys: isPasted ? given.join(' ') : await keysIn(add, given),
    })
    return listKeys(client, name)
  })

  runsWithController(
    key.command('list').description('list the keys that you may see').argument('[name]'),
    (client, name: string | undefined) => listKeys(client, name),
  )

  const remove = key
    .command('remove')
    .description('remove a key, and end its connections')
    .argument('<name>')
    .argument('<fingerprint>', 'like SHA256:…')
  runsWithController(remove, async (client, name: string, fingerprint: string) => {
    await client.call('members.removeKey', { name, fingerprint })
    return { json: { name, fingerprint }, text: '' }
  })
}
