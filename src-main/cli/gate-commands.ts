// A member's command, run under the controller's account. The import rules keep files, sockets and processes out of reach.
import type { Command } from 'commander'
import { inWords } from '../contract/words'
import { notice, Refusal } from '../model/notices'
import { addEnrolCommands } from './commands/enrol'
import type { Files, Place } from './place'
import { addSharedCommands, newProgram, runToEnd } from './program'
import { runsWithController } from './run'
import { splitWords } from './words'

const INSTALLED_ONLY = [
  'demo',
  'download',
  'node add',
  'serve',
  'join',
  'leave',
  'controller',
  'backup',
  'diagnostics',
  'simulate',
]
const FILE_TRANSFERS = /^(\S*\/)?(scp|rsync|sftp-server|internal-sftp)(\s|$)/

function refuse(path: string): never {
  throw new Refusal('noFilesAtGate', { path })
}

const noFiles: Files = {
  read: refuse,
  locate: refuse,
  snapshot: (_, folder) => refuse(folder),
  unreadScripts: () => Promise.resolve([]),
}

function gateProgram(connect: Place['connect']): Command {
  const program = newProgram(
    'Runs jobs on the lab’s machines. This is no shell: give a command after the address, as in "ssh USER@HOST list".',
    { connect, files: noFiles },
  )
  runsWithController(program.command('status').description('say who you are here'), async (client) => {
    const status = await client.call('lab.status', {})
    return { json: status, text: `The controller answers, and knows you as ${status.you.name}.` }
  })
  addSharedCommands(program)
  addEnrolCommands(program, { isAtGate: true })
  return program
}

export const runAtGate = (line: string, connect: Place['connect']): Promise<void> =>
  runToEnd(async () => {
    if (FILE_TRANSFERS.test(line)) throw new Refusal('noTransfersAtGate', {})
    const program = gateProgram(connect)
    const given = splitWords(line) ?? program.error(`error: ${inWords(notice('openQuote', {}))}`)
    const words = given[0] === 'labyard' ? given.slice(1) : given
    const named = `${words.filter((word) => word !== '--json').join(' ')} `
    const command = INSTALLED_ONLY.find((name) => named.startsWith(`${name} `))
    if (command) throw new Refusal('notAtGate', { command })
    await program.parseAsync(words.length > 0 ? words : ['--help'], { from: 'user' })
  })
