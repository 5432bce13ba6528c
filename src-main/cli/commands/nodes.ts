import { resolve } from 'node:path'
import type { Command } from 'commander'
import { parsePort } from '../../model/onboarding'
import { formatCpus, formatMemory, parseCpus, parseMemory } from '../../model/units'
import { converse } from '../conversation'
import { parsedBy, runsWithController, table, worded } from '../run'

interface OfferOptions {
  workdir?: string
  cpus?: number
  memory?: number
  dedicated?: boolean
  label?: string
  rack?: string
}

interface AddOptions extends OfferOptions {
  local?: boolean
  name?: string
  port?: number
  key?: string
  sshConfig?: string
  fingerprint?: string
}

const withOfferOptions = (command: Command): Command =>
  command
    .option('--workdir <folder>', 'where the node keeps logs and outputs (default: ~/.labyard)')
    .option('--cpus <number>', 'CPUs to offer, which may exceed its cores', parsedBy(parseCpus))
    .option('--memory <size>', 'memory to offer (default: nine tenths)', parsedBy(parseMemory))
    .option('--dedicated', 'nobody works at it, so outside CPU load holds nothing back')
    .option('--label <label>', 'keep it for jobs that ask for this label')
    .option('--rack <name>', 'the rack or room that it stands in')

/** The controller has another current folder than this command. */
const absolute = (file: string): string => (file.startsWith('~') ? file : resolve(file))

function addAddCommand(node: Command): void {
  const add = withOfferOptions(node.command('add').description('add a machine'))
    .argument('[target]', 'user@host:port, or an SSH alias')
    .option('--local', 'add this computer')
    .option('--name <name>', 'default: its host name')
    .option('--port <port>', 'default: 22', parsedBy(parsePort))
    .option('--key <file>', 'the private key to log in with', absolute)
    .option('--ssh-config <file>', 'default: ~/.ssh/config', absolute)
    .option('--fingerprint <SHA256:…>', 'the host key to expect, for a host in no known_hosts file')
    .hook('preAction', (self) => {
      if (self.args.length > 0 === Boolean(self.opts<AddOptions>().local))
        self.error('error: give either a target or --local')
    })

  runsWithController(add, async (client, target: string | undefined, options: AddOptions) => {
    const { name, port, sshConfig, fingerprint, dedicated, label, rack } = options
    const added = await client.call('nodes.add', {
      ...{ target: target ?? null, name, port, keyFile: options.key, sshConfig, fingerprint },
      ...{
        folder: options.workdir,
        cpuMilli: options.cpus,
        memoryMiB: options.memory,
        dedicated,
        label,
        rack,
      },
      ...converse(client),
    })
    return { json: added, text: `Added ${added.name}` }
  })
}

export function addNodeCommands(program: Command): void {
  const node = program.command('node').description('add, list, change and remove nodes')
  const ofOne = (name: string, description: string) =>
    node.command(name).description(description).argument('<name>')
  addAddCommand(node)

  runsWithController(node.command('list').description('list the nodes'), async (client) => {
    const nodes = (await client.call('nodes.list', {})).map((view) => ({
      ...view,
      problem: worded(view.problem),
    }))
    const rows = nodes.map(({ name, state, runningTasks, free, offer, problem }) => [
      ...[name, state, runningTasks, `${formatCpus(free.cpuMilli)} of ${formatCpus(offer.cpuMilli)}`],
      ...[`${formatMemory(free.memoryMiB)} of ${formatMemory(offer.memoryMiB)}`, problem?.message ?? ''],
    ])
    return { json: nodes, text: table([['NAME', 'STATE', 'TASKS', 'FREE CPUS', 'FREE MEMORY'], ...rows]) }
  })

  const set = withOfferOptions(ofOne('set', 'change what a node offers')).option(
    '--no-dedicated',
    'someone works at it',
  )
  runsWithController(set, async (client, name: string, options: OfferOptions) => {
    const { settings } = await client.call('nodes.show', { name })
    await client.call('nodes.update', {
      name,
      folder: options.workdir ?? settings.folder,
      cpuMilli: options.cpus ?? settings.cpuMilli,
      memoryMiB: options.memory ?? settings.memoryMiB,
      dedicated: options.dedicated ?? settings.dedicated,
      label: options.label ?? settings.label,
      rack: options.rack ?? settings.rack,
    })
    return { json: { name }, text: '' }
  })

  const reconnect = ofOne('reconnect', 'log in afresh')
    .option('--fingerprint <SHA256:…>', 'accept this new host key')
    .option('--key <file>', 'the private key to log in with', absolute)
  runsWithController(reconnect, async (client, name: string, { fingerprint, key }: AddOptions) => {
    await client.call('nodes.reconnect', { name, fingerprint, keyFile: key, ...converse(client) })
    return { json: { name }, text: `Connected to ${name}` }
  })

  runsWithController(
    ofOne('lost', 'give up on an unreachable node and fail its tasks'),
    async (client, name: string) => {
      await client.call('nodes.declareLost', { name })
      return { json: { name }, text: '' }
    },
  )

  const remove = ofOne('remove', 'take a node out of the lab, and Labyard off it')
    .addOption(
      node.createOption('--keep-outputs', 'leave its logs and outputs there').conflicts('deleteOutputs'),
    )
    .option('--delete-outputs', 'delete them')
  runsWithController(
    remove,
    async (client, name: string, options: { keepOutputs?: true; deleteOutputs?: true }) => {
      const outputs = (options.keepOutputs && 'keep') ?? (options.deleteOutputs && 'delete')
      const { leftBehind, reached } = await client.call('nodes.remove', { name, outputs })
      return {
        json: { name, leftBehind },
        text: `Removed ${name}${leftBehind ? `. Its files are still in ${leftBehind}${reached ? '' : ', and any key of Labyard’s in authorized_keys'}` : ''}`,
      }
    },
  )
}
