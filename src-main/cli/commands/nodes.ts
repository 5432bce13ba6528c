import type { Command } from 'commander'
import { DEFAULT_FOLDER } from '../../model/node'
import { formatCpus, formatMemory } from '../../model/units'
import { converse } from '../conversation'
import { runsWithController, table, worded } from '../run'
import { addNodeAddCommands, withLoginOptions, type LoginOptions } from './node-add'
import { addNodeCareCommands } from './node-care'
import { settingsFrom, withOfferOptions, type OfferOptions } from './node-options'

export function addNodeCommands(program: Command): void {
  const node = program.command('node').description('add, list, change and remove nodes')
  const ofOne = (name: string, description: string) =>
    node.command(name).description(description).argument('<name>')
  addNodeAddCommands(node)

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

  const reconnect = withLoginOptions(ofOne('reconnect', 'log in afresh'), 'accept this new host key')
  runsWithController(reconnect, async (client, name: string, { fingerprint, key }: LoginOptions) => {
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
