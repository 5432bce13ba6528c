import { Argument, Option, type Command } from 'commander'
import type { Client } from '../../contract/api'
import { splitList } from '../../model/names'
import {
  ORDERINGS,
  USUAL_VIRTUAL_RATIO,
  type Acl,
  type Guarantee,
  type Maximum,
  type OrderingName,
  type QueueConfig,
  type QueuePlan,
} from '../../model/queues/config'
import {
  addChild,
  applyPreset,
  PRESETS,
  rebalance,
  removeQueue,
  setShare,
  type Preset,
} from '../../model/queues/edits'
import { parseGuarantee, parseMaximum } from '../../model/queues/notation'
import { findQueue } from '../../model/queues/routing'
import { resolveQueues, type Queue } from '../../model/queues/tree'
import { formatResources, parseMemory, parseNumber } from '../../model/units'
import { parsedBy, runsWithController, table, when, wholeNumber, type Output } from '../run'
import { addHadoopCommands, SHARE_COLUMNS, shareCells } from './hadoop'
import { addTryCommand } from './queue-try'

interface QueueOptions {
  guarantee?: Guarantee
  maximum?: Maximum
  label?: string
  ordering?: OrderingName
  submit?: Acl
  administer?: Acl
  default?: boolean
  strictMemory?: boolean
  virtualRatio?: number | 'none'
  logSize?: number
}

function parseAcl(text: string): Acl {
  const names = splitList(text)
  const groups = names.filter((name) => name.startsWith('@')).map((name) => name.slice(1))
  return { everyone: names.includes('*'), members: names.filter((name) => !/^[@*]/.test(name)), groups }
}

const withSettings = (command: Command): Command =>
  command
    .option(
      '--guarantee <share>',
      'like 25%, 2w or "4 GPU"; the siblings’ percentages are scaled to fit',
      parsedBy(parseGuarantee),
    )
    .option('--maximum <share>', 'like 50% or "8 CPU, 64G"', parsedBy(parseMaximum))
    .option('--label <label>', 'those two are for the nodes with this label')
    .addOption(new Option('--ordering <name>').choices(ORDERINGS))
    .option('--submit <who>', 'who may submit, like "ada,@vision" or "*"', parseAcl)
    .option('--administer <who>', 'who may cancel, reprioritise and move its jobs', parseAcl)
    .option('--default', 'send jobs here that name no queue')
    .option('--strict-memory', 'stop a task as soon as it is over its memory request')
    .option('--no-strict-memory', 'only when its node runs short')
    .option(
      '--virtual-ratio <ratio>',
      `how many times its request a task may map, "on" for ${USUAL_VIRTUAL_RATIO}, or "none"`,
      parsedBy((text) => (text === 'none' ? text : text === 'on' ? USUAL_VIRTUAL_RATIO : parseNumber(text))),
    )
    .option('--log-size <size>', 'a longer log keeps its start and its end', parsedBy(parseMemory))

function applySettings(
  plan: QueuePlan,
  config: QueueConfig,
  parent: Queue | undefined,
  options: QueueOptions,
): void {
  const {
    guarantee,
    maximum,
    label = '',
    ordering = config.ordering,
    submit = config.submitAcl,
    administer = config.adminAcl,
  } = options
  Object.assign(config, { ordering, submitAcl: submit, adminAcl: administer })
  const { strictMemory = config.strictMemory, logSize = config.logLimitMiB, virtualRatio } = options
  Object.assign(config, { strictMemory, logLimitMiB: logSize })
  if (virtualRatio !== undefined) config.virtualMemoryRatio = virtualRatio === 'none' ? null : virtualRatio
  if (maximum) setShare(config, label, { maximum })
  if (guarantee) setShare(config, label, { guarantee })
  if (guarantee && parent && !parent.config.allowUnassigned) rebalance(parent.config, label, config)
  if (options.default) plan.defaultQueue = `${parent?.path}.${config.name}`
}

async function changePlan(
  client: Client,
  change: (plan: QueuePlan, find: (name: string) => Queue) => void,
): Promise<Output> {
  const { plan, revision } = await client.call('queues.plan', {})
  change(plan, (name) => findQueue(resolveQueues(plan.root), name))
  return { json: await client.call('queues.apply', { plan, basedOn: revision }), text: '' }
}

export function addQueueCommands(program: Command): void {
  const queue = program.command('queue').description('list and change queues')
  const ofOne = (name: string, description: string) =>
    queue.command(name).description(description).argument('<queue>')

  const list = queue
    .command('list')
    .description('list every queue')
    .option('--label <label>', 'their shares of the nodes with this label')
  runsWithController(list, async (client, { label }: QueueOptions) => {
    const queues = await client.call('queues.list', { label })
    const rows = queues.map((view) => [
      ...shareCells(view),
      formatResources(view.used),
      formatResources(view.fairShare),
      view.waitingTasks,
    ])
    return { json: queues, text: table([[...SHARE_COLUMNS, 'IN USE', 'FAIR SHARE', 'WAITING'], ...rows]) }
  })

  runsWithController(
    withSettings(ofOne('add', 'add a queue, given as NAME or PARENT.NAME')),
    (client, path: string, options: QueueOptions) =>
      changePlan(client, (plan, find) => {
        const parent = find(path.includes('.') ? path.slice(0, path.lastIndexOf('.')) : 'root')
        applySettings(plan, addChild(plan, parent, path.slice(path.lastIndexOf('.') + 1)), parent, options)
      }),
  )
  runsWithController(
    withSettings(ofOne('set', 'change a queue')),
    (client, name: string, options: QueueOptions) =>
      changePlan(client, (plan, find) => applySettings(plan, find(name).config, find(name).parent, options)),
  )
  runsWithController(ofOne('stop', 'let it finish its jobs and accept no more'), (client, name: string) =>
    changePlan(client, (_, find) => (find(name).config.stopped = true)),
  )
  runsWithController(ofOne('start', 'let it accept jobs again'), (client, name: string) =>
    changePlan(client, (_, find) => delete find(name).config.stopped),
  )
  runsWithController(ofOne('remove', 'delete a queue that has no unfinished job'), (client, name: string) =>
    changePlan(client, (plan, find) => removeQueue(plan, find(name))),
  )
  const preset = queue
    .command('preset')
    .description('schedule like one of YARN’s schedulers')
    .addArgument(new Argument('<name>').choices(Object.keys(PRESETS)))
  runsWithController(preset, (client, name: Preset) => changePlan(client, (plan) => applyPreset(plan, name)))

  runsWithController(
    queue.command('history').description('list earlier versions of the queues'),
    async (client) => {
      const revisions = await client.call('queues.history', {})
      return {
        json: revisions,
        text: table([
          ['VERSION', 'WHEN', 'WHO'],
          ...revisions.map(({ revision, at, actor }) => [revision, when(at), actor]),
        ]),
      }
    },
  )
  const restore = queue
    .command('restore')
    .description('go back to an earlier version')
    .argument('[version]', 'default: the previous one', wholeNumber)
  runsWithController(restore, async (client, version: number | undefined) => {
    const { revision: basedOn } = await client.call('queues.plan', {})
    const { plan } = await client.call('queues.plan', { revision: version ?? basedOn - 1 })
    return { json: await client.call('queues.apply', { plan, basedOn }), text: '' }
  })
  addHadoopCommands(queue)
  addTryCommand(queue)
}
