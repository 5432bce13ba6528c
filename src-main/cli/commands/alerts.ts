import { once } from 'node:events'
import { text as readAll } from 'node:stream/consumers'
import { Option, type Command } from 'commander'
import type { Client } from '../../contract/api'
import { inWords } from '../../contract/words'
import { alertInWords } from '../../contract/words/en/alerts'
import { JOB_CHOICES, type AlertChoice } from '../../model/alerts'
import { Refusal } from '../../model/notices'
import { printable, runsWithController, table, wantsJson, when, worded, type Output } from '../run'

type Switch = 'on' | 'off'
interface ChoiceOptions {
  jobs?: AlertChoice['jobs']
  nodes?: Switch
}

const JOB_WORDS = { all: 'ended jobs', failed: 'failed jobs', none: '' }

const switchOption = (flag: string, about: string) =>
  new Option(`${flag} <state>`, about).choices(['on', 'off'])
const isOn = (state: Switch | undefined) => state && state === 'on'

const withChoices = (command: Command): Command =>
  command
    .addOption(new Option('--jobs <which>', 'which ended jobs').choices(JOB_CHOICES))
    .addOption(switchOption('--nodes', 'node trouble'))

function describeChoice({ jobs, nodes }: AlertChoice, whose = ''): string {
  const parts = [JOB_WORDS[jobs] && whose + JOB_WORDS[jobs], nodes && 'node trouble']
  return parts.filter(Boolean).join(', ') || 'nothing'
}

async function show(client: Client): Promise<Output> {
  const view = await client.call('alerts.get', {})
  const { desktop, webhook, host, last, waiting, dropped } = view
  const rows = [
    ['Desktop', describeChoice(desktop, desktop.othersJobs ? "everyone's " : 'your ')],
    ['Webhook', host ? `${describeChoice(webhook)}, to ${host}` : 'off'],
    ['Last post', last ? `${when(last.at)}  ${last.problem ? inWords(last.problem) : 'Delivered.'}` : ''],
    ['Waiting', waiting],
    ['Given up', dropped],
  ]
  return {
    json: { ...view, last: last && { at: last.at, problem: worded(last.problem) } },
    text: table(rows.filter(([, value]) => value)),
  }
}

async function watch(client: Client, command: Command): Promise<never> {
  client.onEvent((event) => {
    if (event.type !== 'alert') return
    const { title, body } = alertInWords(event.alert, inWords)
    if (wantsJson(command)) console.log(JSON.stringify({ ...event.alert, title, body }))
    else console.log(printable(`${when(Date.now())}  ${title}. ${body}`))
  })
  // Requests are answered in order, so after this no alert is missed.
  await client.call('lab.status', {})
  console.error('Watching for alerts. Press Ctrl+C to stop.')
  // Only the connection keeps this process alive.
  await once(process, 'beforeExit')
  throw new Refusal('controllerGone', {})
}

export function addAlertCommands(program: Command): void {
  const alerts = program.command('alerts').description('hear of ended jobs and node trouble')

  runsWithController(
    alerts.command('show', { isDefault: true }).description('show the settings and how the last post went'),
    show,
  )

  const watching = alerts.command('watch').description('print alerts as they come, one a line')
  runsWithController(watching, (client) => watch(client, watching))

  runsWithController(
    withChoices(
      alerts.command('desktop').description('choose which desktop notifications are shown'),
    ).addOption(switchOption('--others', "other members' jobs too")),
    async (client, { jobs, nodes, others }: ChoiceOptions & { others?: Switch }) => {
      await client.call('alerts.update', { desktop: { jobs, nodes: isOn(nodes), othersJobs: isOn(others) } })
      return show(client)
    },
  )

  runsWithController(
    withChoices(
      alerts
        .command('webhook')
        .description('set the webhook, or choose what is posted')
        .argument('[url]', 'its URL, "-" to read that from standard input, or "off"'),
    ),
    async (client, typed: string | undefined, { jobs, nodes }: ChoiceOptions) => {
      const url = typed === 'off' ? null : typed === '-' ? await readAll(process.stdin) : typed
      await client.call('alerts.update', { url, webhook: { jobs, nodes: isOn(nodes) } })
      return show(client)
    },
  )

  runsWithController(alerts.command('test').description('send a test to the webhook'), async (client) => {
    await client.call('alerts.test', {})
    return { json: null, text: 'The webhook took the test.' }
  })
}
