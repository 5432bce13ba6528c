import type { Command } from 'commander'
import type { Arrival } from '../../contract/arrivals'
import { inWords } from '../../contract/words'
import { Refusal } from '../../model/notices'
import { parsePort } from '../../model/onboarding'
import { MAX_TARGETS, parseTargetList } from '../../model/target-list'
import { arrivalsAtTerminal, isAtTerminal } from '../conversation'
import { filesOf } from '../place'
import { EXIT, parsedBy, runsWithController, table, tell, worded, type Output } from '../run'
import { settingsFrom, withOfferOptions, type OfferOptions } from './node-options'

export interface LoginOptions {
  key?: string
  fingerprint?: string
}

interface AddOptions extends OfferOptions, LoginOptions {
  local?: boolean
  from?: string
  name?: string
  port?: number
  sshConfig?: string
}

/** The controller has another current folder than this command. */
const absoluteFor = (command: Command) => (file: string) => filesOf(command).locate(file)
const joined = (next: string, earlier?: string): string => (earlier ? `${earlier},${next}` : next)

export const withLoginOptions = (command: Command, fingerprint: string): Command =>
  command
    .option('--key <file>', 'the private key to log in with', absoluteFor(command))
    .option('--fingerprint <SHA256:…>', `${fingerprint}; repeat it for jump hosts or more machines`, joined)

function resultOfOne({ name, problem, warnings }: Arrival): Output {
  if (problem) throw Refusal.of(problem)
  tell(warnings)
  return { json: { name }, text: `Added ${name}` }
}

function resultsOf(all: Arrival[]): Output {
  const arrivals = all.map((each) => (each.state === 'present' ? { ...each, problem: undefined } : each))
  if (arrivals.some(({ problem }) => problem)) process.exitCode = EXIT.failed
  for (const { target, problem } of arrivals)
    if (problem) console.error(`labyard: ${target}: ${inWords(problem)}`)
  return {
    json: arrivals.map(({ target, state, name = null, problem = null, warnings }) => ({
      ...{ target, name, alreadyAdded: state === 'present' },
      problem: worded(problem),
      warnings: warnings.map(worded),
    })),
    text: table([
      ['TARGET', 'RESULT'],
      ...arrivals.map(({ target, state, name, warnings }) => [
        target ?? '',
        name ? `${state === 'present' ? 'already in the lab,' : 'added'} as ${name}` : 'failed',
        warnings.map((warning) => inWords(warning)).join(' '),
      ]),
    ]),
  }
}

export function addNodeAddCommands(node: Command): void {
  const add = node
    .command('add')
    .description(`add machines, up to ${MAX_TARGETS} at a time`)
    .argument('[targets...]', 'user@host:port, an SSH alias, or a range like "gpu[01-12]"')
    .option('--from <file>', 'a list of targets, or - for standard input')
    .option('--local', 'add this computer')
    .option('--name <name>', 'for one machine (default: its host name)')
    .option('--port <port>', 'default: 22', parsedBy(parsePort))
    .option('--ssh-config <file>', 'default: ~/.ssh/config', absoluteFor(node))
    .hook('preAction', (self) => {
      const { local = false, from } = self.opts<AddOptions>()
      if ((self.args.length > 0 || from !== undefined) === local)
        self.error('error: give either a target or --local')
    })
  withOfferOptions(withLoginOptions(add, 'the host key to expect, for a host in no known_hosts file'))

  runsWithController(add, async (client, typed: string[], options: AddOptions) => {
    const { name, port, sshConfig, fingerprint, from, key: keyFile } = options
    const listed = from === undefined ? '' : await filesOf(add).read(from, 1)
    const targets = options.local ? [null] : parseTargetList(...typed, listed)
    if (name !== undefined && targets.length > 1) add.error('error: --name is for one machine')

    const arrivals = arrivalsAtTerminal(client)
    const interactive = isAtTerminal()
    await arrivals.add(targets, {
      name,
      port,
      keyFile,
      sshConfig,
      fingerprint,
      interactive,
      ...settingsFrom(options),
    })
    // A script that passes a list gets a list, however short.
    const [only] = targets.length === 1 && typed.length <= 1 && from === undefined ? arrivals.all : []
    return only ? resultOfOne(only) : resultsOf(arrivals.all)
  })

  const hosts = node
    .command('hosts')
    .description('list the hosts of your SSH configuration')
    .option('--ssh-config <file>', 'default: ~/.ssh/config', absoluteFor(node))
  runsWithController(hosts, async (client, { sshConfig }: AddOptions) => {
    const listed = await client.call('nodes.sshHosts', { sshConfig })
    const rows = listed.map(({ alias, address, node, via }) => [alias, address, node ?? '', via ?? ''])
    return { json: listed, text: table([['HOST', 'ADDRESS', 'NODE', 'THROUGH'], ...rows]) }
  })
}
