import type { Command } from 'commander'
import type { CardView, NodeDetail } from '../../contract/views'
import { inWords } from '../../contract/words'
import { protectionInWords } from '../../contract/words/en/protections'
import { formatMemory, formatResources, parseDuration } from '../../model/units'
import { formatWorkingHours } from '../../model/working-hours'
import { parsedBy, runsWithController, table, worded } from '../run'

function describeCard({ index, model, memoryMiB, state, problem, holders, outside }: CardView): string[] {
  const holding = (amount: number | null) => (amount === null ? '' : ` ${formatMemory(amount)}`)
  const users = [
    ...holders.map((holder) => `job ${holder.jobId} of ${holder.member}${holding(holder.memoryMiB)}`),
    ...outside.map(
      (process) =>
        `${process.name} of ${process.account ?? 'an unknown account'}${holding(process.memoryMiB)}`,
    ),
  ]
  const facts = [
    `${model}, ${formatMemory(memoryMiB)}: ${state}.`,
    users.join(', '),
    problem && inWords(problem),
  ]
  return [`GPU ${index}`, facts.filter(Boolean).join(' ')]
}

function describeNode(node: NodeDetail): string {
  const { owner, workingHours } = node.settings
  const rows = [
    [node.name, [node.state, node.address].filter(Boolean).join(', ')],
    ...node.problems.map((problem) => ['Why', inWords(problem)]),
    ...node.warnings.map((warning) => ['Warning', inWords(warning)]),
    ['Offers', formatResources(node.offer)],
    ['Free', formatResources(node.free)],
    [
      'Lost to outside use',
      node.outside.cpuMilli + node.outside.memoryMiB > 0 ? formatResources(node.outside) : '',
    ],
    ['Owner', owner ?? ''],
    ['Shared account', node.sharedAccount ? 'Jobs of members who are not enrolled run under it.' : ''],
    ...node.enrolments.map(({ member, account, isLeaving, problem }) => [
      isLeaving ? 'Being withdrawn' : 'Enrolled',
      `${member} as ${account}${problem ? `. ${inWords(problem)}` : ''}`,
    ]),
    ['Working hours', workingHours ? formatWorkingHours(workingHours) : ''],
    ...node.holders.map((holder) => ['Held by', `${holder.member}: ${formatResources(holder)}`]),
    ...(node.reading?.holders ?? []).map((holder) => [
      'Outside Labyard',
      `${holder.account}: ${formatResources({ ...holder, gpus: 0 })} (${holder.programs.join(', ')})`,
    ]),
    ...node.cards.map(describeCard),
    ...node.protections
      .map(protectionInWords)
      .map(({ subject, level, how }) => [subject, `${level}. ${how}`]),
  ]
  return table(rows.filter(([, value]) => value))
}

export function addNodeCareCommands(ofOne: (name: string, description: string) => Command): void {
  runsWithController(
    ofOne('show', 'say who holds a node and its GPUs, and what is enforced there'),
    async (client, name: string) => {
      const node = await client.call('nodes.show', { name })
      return {
        json: {
          ...node,
          problem: worded(node.problem),
          problems: node.problems.map(worded),
          warnings: node.warnings.map(worded),
        },
        text: describeNode(node),
      }
    },
  )

  runsWithController(
    ofOne('check-logout', 'log out of an idle node, and see whether a task would survive that'),
    async (client, name: string) => {
      await client.call('nodes.checkLogout', { name })
      const { warnings, protections } = await client.call('nodes.show', { name })
      const logout = protections.filter(({ subject }) => subject === 'logout')
      const lines = [...logout.map((each) => protectionInWords(each).how), ...warnings.map(inWords)]
      return {
        json: { name, logout: logout[0]?.way ?? null, warnings: warnings.map(worded) },
        text: lines.join('\n') || `${name} has no systemd that could end tasks at a logout.`,
      }
    },
  )

  runsWithController(
    ofOne('forget-gpus', 'stop waiting for cards that have been taken out'),
    async (client, name: string) => {
      await client.call('nodes.forgetGpus', { name })
      return { json: { name }, text: '' }
    },
  )

  runsWithController(
    ofOne('stop-strays', 'stop the tasks there that are no job’s, as after a restore'),
    async (client, name: string) => {
      await client.call('nodes.stopStrays', { name })
      return { json: { name }, text: '' }
    },
  )

  const share = ofOne(
    'share-account',
    'run the jobs of members who are not enrolled under the node’s own account',
  ).option('--off', 'stop doing so')
  runsWithController(share, async (client, name: string, { off }: { off?: true }) => {
    await client.call('nodes.shareAccount', { name, shared: !off })
    const text = `Members who are not enrolled on ${name} can now read and change all that its account can.`
    return { json: { name, shared: !off }, text: off ? '' : text }
  })

  const takeBack = ofOne(
    'take-back',
    'start nothing there for a while, and move restartable work away',
  ).requiredOption('--for <time>', 'like 2h or 3d', parsedBy(parseDuration))
  runsWithController(takeBack, async (client, name: string, options: { for: number }) => {
    await client.call('nodes.takeBack', { name, seconds: options.for })
    return { json: { name }, text: '' }
  })

  const drain = ofOne('drain', 'start nothing there until it is resumed').option(
    '--move',
    'also move restartable work away',
  )
  runsWithController(drain, async (client, name: string, { move }: { move?: boolean }) => {
    await client.call('nodes.drain', { name, move })
    return { json: { name }, text: '' }
  })

  runsWithController(
    ofOne('resume', 'end a drain, a take-back or a hold after failures'),
    async (client, name: string) => {
      await client.call('nodes.resume', { name })
      const { state, problem } = await client.call('nodes.show', { name })
      return { json: { name, state }, text: problem ? `${name} is still ${state}. ${inWords(problem)}` : '' }
    },
  )
}
