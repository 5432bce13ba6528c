import { writeFile } from 'node:fs/promises'
import { resolve } from 'node:path'
import type { Command } from 'commander'
import { clientOver, type Client } from '../../contract/api'
import { ageInWords, backupKindWords, restoreInWords } from '../../contract/words/en/data'
import { causeOf, Refusal } from '../../model/notices'
import { formatBytes } from '../../model/units'
import { dataFolder } from '../../transports/data-folder'
import { reachLab } from '../reach'
import { table, tell, wantsJson, type Output } from '../run'
import { unattended } from './controller'

/** These are needed most when no controller can start. */
function runsAnyway<Args extends unknown[]>(
  command: Command,
  work: (client: Client, ...args: Args) => Promise<Output>,
): void {
  command.option('--json', 'print one JSON value').action(async (...args) => {
    const client = await reachLab(dataFolder()).catch(() => undefined)
    const { json, text } = await work(client ?? clientOver(unattended), ...(args as Args)).finally(() =>
      client?.close(),
    )
    console.log(wantsJson(command) ? JSON.stringify(json) : text)
  })
}

async function adminAgrees(): Promise<boolean> {
  if (!process.stdin.isTTY || !process.stderr.isTTY) return false
  const { default: confirm } = await import('@inquirer/confirm')
  return confirm({ message: 'Restore it?', default: false }, { output: process.stderr }).catch(() => false)
}

async function list(client: Client): Promise<Output> {
  const { backups, failure, disk } = await client.call('backups.list', {})
  tell([failure, disk].filter((notice) => notice !== null))
  const rows = backups.map((backup) => [
    ...[backup.name, ageInWords(backup, Date.now())],
    ...[formatBytes(backup.bytes), backupKindWords[backup.kind]],
  ])
  const text = rows.length > 0 ? table([['NAME', 'AGE', 'SIZE', 'KIND'], ...rows]) : 'There is no backup yet.'
  return { json: backups, text }
}

async function restore(
  client: Client,
  chosen: string | undefined,
  { yes, dryRun }: { yes?: boolean; dryRun?: boolean },
): Promise<Output> {
  const plan = await client.call('backups.restore', { name: chosen, dryRun: true })
  const { name } = plan.backup
  const text = [name, ...restoreInWords(plan, Date.now())].join('\n')
  if (dryRun) return { json: plan, text }
  console.error(text)
  if (!yes && !(await adminAgrees())) throw new Refusal('restoreUnconfirmed', {})
  return { json: await client.call('backups.restore', { name }), text: `Restored ${name}` }
}

async function saveDiagnostics(client: Client, path: string): Promise<Output> {
  const file = resolve(path)
  await writeFile(file, await client.call('diagnostics.collect', {})).catch((error: unknown) => {
    throw new Refusal('cannotSave', { file, detail: causeOf(error) })
  })
  return { json: { file }, text: `Saved ${file}` }
}

export function addDataCommands(program: Command): void {
  const backup = program.command('backup').description('list, make and restore backups of the database')
  runsAnyway(backup.command('list').description('list the backups, newest first'), list)
  runsAnyway(backup.command('now').description('make a backup'), async (client) => {
    const made = await client.call('backups.make', {})
    return { json: made, text: made.name }
  })
  runsAnyway(
    backup
      .command('restore')
      .description('go back to a backup, keeping the present database')
      .argument('[name]', 'as in "backup list" (default: the newest)')
      .option('--dry-run', 'only say how old it is and what would be dropped')
      .option('-y, --yes', 'do not ask'),
    restore,
  )
  runsAnyway(
    program
      .command('diagnostics')
      .description('save a JSON file for a bug report, with no names, commands or secrets')
      .argument('<file>'),
    saveDiagnostics,
  )
}
