import type { SpawnOptions } from 'node:child_process'
import { once } from 'node:events'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Command } from 'commander'
import { inWords } from '../../contract/words'
import { notice, Refusal } from '../../model/notices'
import { canLoadDatabase } from '../../model/station'
import type { Outcome, Transport } from '../../contract/api'
import { EXIT, runsWithController } from '../run'

const STATUS_DEADLINE_MS = 10_000

/** Outside Electron, its package exports the path of its program. */
const electronProgram = (): string => createRequire(__filename)('electron') as string

const serveEntry = (): string => join(__dirname, 'serve.cjs')
const asNode = () => ({ ...process.env, ELECTRON_RUN_AS_NODE: '1' })

/** Answers the methods for backups, diagnostics and moves from the data folder itself, where no controller runs. */
export const unattended: Transport = {
  async request(method, input) {
    const [{ execFile }, { promisify }] = await Promise.all([
      import('node:child_process'),
      import('node:util'),
    ])
    const { stdout } = await promisify(execFile)(
      canLoadDatabase(process.versions.napi) ? process.execPath : electronProgram(),
      [serveEntry(), '--answer', JSON.stringify({ method, input })],
      { env: asNode(), maxBuffer: Infinity },
    )
    return JSON.parse(stdout) as Outcome
  },
  onEvent: () => () => {},
}

async function runInstead(program: string, args: string[], options: SpawnOptions): Promise<void> {
  const { spawn } = await import('node:child_process')
  const child = spawn(program, args, options)
  for (const signal of ['SIGINT', 'SIGTERM'] as const) process.on(signal, () => child.kill(signal))
  const [code] = (await once(child, 'exit')) as [number | null]
  process.exitCode = code ?? EXIT.failed
}

export async function openApp(variables: Record<string, string> = {}): Promise<void> {
  // Chromium refuses to start as root with its sandbox on.
  const flags = process.getuid?.() === 0 ? ['--no-sandbox'] : []
  const env = { ...process.env, ...variables, ELECTRON_RUN_AS_NODE: undefined }
  await runInstead(electronProgram(), [join(__dirname, '..', '..'), ...flags], { stdio: 'inherit', env })
}

/** Electron writes to its profile until its very end, so only another process can clear that away. */
async function openDemo(): Promise<void> {
  const [{ mkdtemp, rm }, { tmpdir }] = await Promise.all([import('node:fs/promises'), import('node:os')])
  const profile = await mkdtemp(join(tmpdir(), 'labyard-demo-'))
  await openApp({ LABYARD_DEMO_PROFILE: profile }).finally(() =>
    rm(profile, { recursive: true, force: true, maxRetries: 5 }),
  )
}

async function serve(): Promise<void> {
  const entry = serveEntry()
  // Node.js undoes nohup's setting, so output that goes elsewhere than the terminal is taken to mean it.
  if (!process.stdout.isTTY) process.on('SIGHUP', () => {})
  if (canLoadDatabase(process.versions.napi)) {
    createRequire(__filename)(entry)
    return
  }
  await runInstead(electronProgram(), [entry], {
    stdio: ['ignore', 'inherit', 'inherit', 'ipc'],
    env: asNode(),
    detached: true,
  })
}

export function addControllerCommands(program: Command): void {
  program.command('serve').description('run the controller in the foreground, without a window').action(serve)
  program.command('demo').description('explore a simulated lab, which touches no real data').action(openDemo)

  runsWithController(
    program.command('status').description('say whether a controller answers'),
    async (client) => {
      const silence = sleep(STATUS_DEADLINE_MS, undefined, { ref: false })
      const status = await Promise.race([client.call('lab.status', {}), silence])
      if (!status) throw new Refusal('controllerSilent', { seconds: STATUS_DEADLINE_MS / 1000 })
      const { pid, readyNodes, nodes, runningTasks, waitingTasks } = status
      const text = `Controller ${pid}${status.station ? ` on ${status.station.node}` : ''}: ${readyNodes} of ${nodes} nodes ready, ${runningTasks} running, ${waitingTasks} waiting`
      const hold =
        status.superseded ?? (status.recovery && notice('recovering', { nodes: status.recovery.unheard }))
      return { json: status, text: hold ? `${text}\n${inWords(hold)}` : text }
    },
  )
}
