// What starts a station at boot. Either runs resources/node/keep.sh, which starts it again after a crash.
import { spawn, spawnSync } from 'node:child_process'
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { homedir, userInfo } from 'node:os'
import { dirname, join } from 'node:path'
import { Refusal } from '../../model/notices'
import type { Starter, Station } from '../../model/station'
import { lastLine } from '../../nodes/agent/channel'

type Steps = Record<'register' | 'start' | 'unregister', (station: Station) => void>

function run(program: string, args: string[], { input = '', harmless = /$^/ } = {}): string {
  const env = { XDG_RUNTIME_DIR: `/run/user/${userInfo().uid}`, ...process.env, LC_ALL: 'C' }
  const { status, stdout, stderr, error } = spawnSync(program, args, { input, env, encoding: 'latin1' })
  if (status === 0 || (!error && harmless.test(stderr))) return stdout
  throw new Refusal('stationFailed', { detail: `${program}: ${error?.message ?? lastLine(stderr)}` })
}

const keeperOf = ({ folder }: Station): string[] => ['/bin/sh', `${folder}/keep`, folder]
const unitOf = ({ id }: Station): string => `labyard-${id}.service`
const unitFile = (station: Station): string => join(homedir(), '.config', 'systemd', 'user', unitOf(station))
const systemctl = (...args: string[]) => void run('systemctl', ['--user', ...args])

const systemd: Steps = {
  register(station) {
    const lines = [
      // Machines that share this home read the unit too.
      ...['[Unit]', 'Description=Labyard controller', `ConditionPathExists=${station.folder}/run`],
      ...['[Service]', `ExecStart=${keeperOf(station).join(' ')}`, 'Restart=always', 'RestartSec=2'],
      ...['[Install]', 'WantedBy=default.target', ''],
    ]
    mkdirSync(dirname(unitFile(station)), { recursive: true })
    writeFileSync(unitFile(station), lines.join('\n'), { flush: true })
    systemctl('enable', '--now', unitOf(station))
  },
  start: (station) => systemctl('start', unitOf(station)),
  unregister(station) {
    if (!existsSync(unitFile(station))) return
    systemctl('disable', '--now', unitOf(station))
    rmSync(unitFile(station))
  },
}

function setCronTimes(station: Station, times: string[]): void {
  // The table is read and written as bytes, so that the account's own lines stay as they are.
  const command = Buffer.from(keeperOf(station).join(' ')).toString('latin1')
  const table = run('crontab', ['-l'], { harmless: /no crontab|no such file/i }).replace(/\n$/, '')
  const others = table ? table.split('\n').filter((line) => !line.endsWith(command)) : []
  const input = [...others, ...times.map((time) => `${time} ${command}`)].map((line) => `${line}\n`).join('')
  if (input) run('crontab', ['-'], { input })
  else run('crontab', ['-r'], { harmless: /no crontab|no such file/i })
}

const cron: Steps = {
  register(station) {
    setCronTimes(station, ['@reboot', '* * * * *'])
    cron.start(station)
  },
  start(station) {
    const [shell = '', ...args] = keeperOf(station)
    spawn(shell, args, { detached: true, stdio: 'ignore' }).unref()
  },
  unregister: (station) => setCronTimes(station, []),
}

export const STARTERS: Record<Starter, Steps> = { systemd, cron }
