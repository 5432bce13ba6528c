import { resolve } from 'node:path'
import type { Command } from 'commander'
import { clientOver, type Client } from '../../contract/api'
import type { ComputerStatus } from '../../contract/computer'
import { inWords } from '../../contract/words'
import { ageInWords } from '../../contract/words/en/data'
import { moveStepWords } from '../../contract/words/en/station'
import { Refusal } from '../../model/notices'
import { dataFolder } from '../../transports/data-folder'
import { connectTo } from '../../transports/socket-client'
import { confirm, converse, isAtTerminal } from '../conversation'
import { wantsJson, type Output } from '../run'
import { unattended } from './controller'
import { withLoginOptions, type LoginOptions } from './node-add'

const RUNTIME = [
  '--runtime <archive>',
  'a .tar.gz or .tar.xz of Node.js for the node',
  (file: string) => resolve(file),
] as const

/** Where Labyard is not running, it is started for as long as the command takes. */
async function here(): Promise<Client & { close?(): void }> {
  return connectTo(dataFolder()).catch(() => clientOver(unattended))
}

/** A login may ask questions, which only this process could put. */
async function hereOrAlone(): Promise<Client & { close?(): void }> {
  return connectTo(dataFolder()).catch(async () => {
    const computer = (await import('../../transports/remote/alone')).computerAlone(dataFolder())
    return { ...clientOver(computer.openSession({ kind: 'owner' })), close: () => computer.close() }
  })
}

function runsOn<Args extends unknown[]>(
  open: typeof here,
  command: Command,
  work: (client: Client, ...args: Args) => Promise<Output>,
): void {
  command.option('--json', 'print one JSON value').action(async (...args) => {
    const client = await open()
    const { json, text } = await work(client, ...(args as Args)).finally(() => client.close?.())
    console.log(wantsJson(command) ? JSON.stringify(json) : text)
  })
}

function linesOf({ remote, leftovers }: ComputerStatus): string[] {
  const left = leftovers.map((name) => `A former controller has yet to be cleared from ${name}.`)
  if (!remote) return ['The controller runs on this computer, so members cannot connect.', ...left]
  const { address, station, problem } = remote
  if (!station) return [`This computer is a member’s, in the lab at ${address}.`]
  const { node, folder, startsBy, backup, backupProblem, upgrade } = station
  return [
    `The controller is kept on ${node}, in ${folder}, and ${startsBy} starts it.`,
    `Members connect with "labyard join ${address}".`,
    ...(problem && problem.code !== 'connecting'
      ? [inWords(problem), 'If its machine has died, run "labyard controller take-over".']
      : []),
    ...(backup ? [`This computer’s newest backup: ${ageInWords(backup, Date.now())} old.`] : []),
    ...(backupProblem ? [inWords(backupProblem)] : []),
    ...(upgrade ? ['This app is newer. Run "labyard controller upgrade".'] : []),
    ...left,
  ]
}

async function status(client: Client): Promise<Output> {
  const json = await client.call('computer.status', {})
  return { json, text: linesOf(json).join('\n') }
}

/** At a terminal, names each step as it begins. */
async function withSteps(client: Client, work: Promise<unknown>): Promise<Output> {
  let shown: unknown
  const show = ({ step }: ComputerStatus) =>
    step && step !== shown && console.error(`${moveStepWords[(shown = step)]}…`)
  if (isAtTerminal())
    client.onEvent((event) => {
      if (event.type === 'changed' && event.topics.includes('computer'))
        client.call('computer.status', {}).then(show, () => {})
    })
  await work
  return status(client)
}

async function takeOver(client: Client, { yes }: { yes?: boolean }): Promise<Output> {
  const backup = (await client.call('computer.status', {})).remote?.station?.backup
  if (backup) {
    console.error(
      `The lab goes back to this computer’s newest backup, which is ${ageInWords(backup, Date.now())} old. Later jobs, members and enrolments are dropped.`,
    )
    if (!yes && !(isAtTerminal() && (await confirm('Take it over?').catch(() => false))))
      throw new Refusal('restoreUnconfirmed', {})
  }
  return withSteps(client, client.call('computer.takeOver', {}))
}

export function addStationCommands(program: Command): void {
  const controller = program
    .command('controller')
    .description('keep the controller running on a node, or get it back')
  const command = (name: string, description: string) => controller.command(name).description(description)

  runsOn(here, command('show', 'say where it runs'), status)
  const move = command('move', 'move it to a node that stays on')
    .argument('<node>')
    .option('--folder <folder>', 'on one of that node’s own disks (default: the node’s folder)')
    .option(...RUNTIME)
  runsOn(here, move, (client, node: string, { folder, runtime }: { folder?: string; runtime?: string }) =>
    withSteps(client, client.call('computer.move', { node, folder, runtime })),
  )
  runsOn(here, command('take-back', 'move it back to this computer'), (client) =>
    withSteps(client, client.call('computer.takeBack', {})),
  )
  runsOn(
    here,
    command('take-over', 'go on here from the newest backup, if its machine has died').option(
      '-y, --yes',
      'do not ask',
    ),
    takeOver,
  )
  runsOn(
    here,
    command('upgrade', 'bring it up to this version').option(...RUNTIME),
    (client, { runtime }: { runtime?: string }) =>
      withSteps(client, client.call('computer.upgrade', { runtime })),
  )
  const reconnect = withLoginOptions(command('reconnect', 'log in afresh to its machine'), 'its new host key')
  runsOn(hereOrAlone, reconnect, async (client, { key, fingerprint }: LoginOptions) => {
    await client.call('computer.reconnect', { keyFile: key, fingerprint, ...converse(client) })
    return { json: {}, text: 'Logged in' }
  })

  const join = withLoginOptions(program.command('join'), 'the host key that your admin gave you')
    .description('use a lab from this computer, as the member whose key you have')
    .argument('<target>', 'user@host:port of its controller, or an SSH alias')
    .option('--ssh-config <file>', 'in place of ~/.ssh/config', (file: string) => resolve(file))
  runsOn(
    hereOrAlone,
    join,
    async (
      client,
      target: string,
      { key, fingerprint, sshConfig }: LoginOptions & { sshConfig?: string },
    ) => {
      const json = await client.call('computer.join', {
        target,
        keyFile: key,
        fingerprint,
        sshConfig,
        ...converse(client),
      })
      return { json, text: `Joined as ${json.member}` }
    },
  )
  runsOn(
    hereOrAlone,
    program.command('leave').description('stop using that lab from this computer'),
    async (client) => {
      await client.call('computer.leave', {})
      return { json: {}, text: 'Left the lab' }
    },
  )
}
