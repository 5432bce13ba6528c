import { resolve } from 'node:path'
import type { Command } from 'commander'
import { DEFAULT_FOLDER } from '../../model/node'
import { parsePort } from '../../model/onboarding'
import { formatCpus, formatMemory } from '../../model/units'
import { converse } from '../conversation'
import { parsedBy, runsWithController, table, worded } from '../run'
import { addNodeCareCommands } from './node-care'
import { settingsFrom, withOfferOptions, type OfferOptions } from './node-options'

interface AddOptions extends OfferOptions {
  local?: boolean
  name?: string
  port?: number
  key?: string
  sshConfig?: string
  fingerprint?: string
}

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
    const { name, port, sshConfig, fingerprint } = options
    const added = await client.call('nodes.add', {
      ...{ target: target ?? null, name, port, keyFile: options.key, sshConfig, fingerprint },
      ...settingsFrom(options),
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
      problems: view.problems.map(worded),
    }))
    const rows = nodes.map(({ name, state, runningTasks, free, offer, problem }) => [
      ...[name, state, runningTasks, `${formatCpus(free.cpuMilli)} of ${formatCpus(offer.cpuMilli)}`],
      ...[
        `${formatMemory(free.memoryMiB)} of ${formatMemory(offer.memoryMiB)}`,
        offer.gpus > 0 ? `${free.gpus} of ${offer.gpus}` : '',
        problem?.message ?? '',
      ],
    ])
    return {
      json: nodes,
      text: table([['NAME', 'STATE', 'TASKS', 'FREE CPUS', 'FREE MEMORY', 'FREE GPUS'], ...rows]),
    }
  })

  const set = withOfferOptions(ofOne('set', 'change what a node offers; "none" takes a setting away'))
    .option('--no-dedicated', 'someone works at it')
    .option('--no-pin', 'let tasks use any core')
  runsWithController(set, async (client, name: string, options: OfferOptions) => {
    const { settings } = await client.call('nodes.show', { name })
    const changed = { ...settings, ...settingsFrom(options) }
    await client.call('nodes.update', { ...changed, name, folder: changed.folder ?? DEFAULT_FOLDER })
    return { json: { name }, text: '' }
  })
  addNodeCareCommands(ofOne)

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
