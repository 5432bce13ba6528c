import { execFileSync, spawn } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import * as fs from 'node:fs'
import { createServer } from 'node:net'
import { join } from 'node:path'
import { Gpus } from './gpus'

export const PASSWORD = 'correct horse'
const PASSWORD_HASH =
  '$6$labyard$TES2qCHpRukj0VAKnEw17KIc7nPesY0JxDng4FxFzuWQ2zwkzXEn.DWpejFP3fx65QLdxfExoUomfcimwGWlY.'
const isRoot = process.getuid() === 0
const [uid, gid] = isRoot ? [20001, 20001] : [process.getuid(), process.getgid()]
/** Only root can give a machine more accounts than one. */
export const hasAccounts = isRoot
const users = ['lab']
const uidOf = (user) => uid + (users.includes(user) ? users.indexOf(user) : users.push(user) - 1)
const NAMESPACES = [
  ...(isRoot ? [] : ['--user', '--map-current-user', '--keep-caps']),
  ...['--pid', '--fork', '--kill-child', '--mount-proc', '--uts'],
]

export function makeKey(file, { type = 'ed25519', passphrase = '' } = {}) {
  for (const stale of [file, `${file}.pub`]) fs.rmSync(stale, { force: true })
  execFileSync('ssh-keygen', ['-q', '-t', type, '-N', passphrase, '-C', 'test', '-f', file])
  return fs.readFileSync(`${file}.pub`, 'utf8')
}

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1')
  await once(server, 'listening')
  const { port } = server.address()
  await new Promise((resolve) => server.close(resolve))
  return port
}

/** Real OpenSSH on loopback, with its own processes, accounts, home, memory size and boot id. */
export class Machine {
  /** What sshd has logged. */
  log = ''

  /**
   * Options: `memoryMiB`; `authorizedKeys`; `sshd`, lines that override the configuration; `sh`, a program
   * to stand in for it; `loginShell`; `gpus`, its cards; `atBoot`, shell lines;
   * `dropbear`, to serve in place of OpenSSH; `homeOf`, a machine to share a home with; `accounts`, the public key of
   * each further user by name; and `cron`, to have one that lasts through a reboot.
   */
  constructor(folder, name, options = {}) {
    Object.assign(this, { folder, name, options })
    fs.mkdirSync(folder, { recursive: true })
    if (options.homeOf) fs.symlinkSync(join(options.homeOf.folder, 'home'), join(folder, 'home'))
    else this.write('.profile', '')
    if (options.authorizedKeys) this.write('.ssh/authorized_keys', options.authorizedKeys)
    if (options.sh) {
      this.write('bin/.keep', '')
      fs.symlinkSync(options.sh, this.path('bin/sh'))
    }

    if (options.gpus) this.gpus = new Gpus(this, options.gpus)

    const others = fs
      .readFileSync('/etc/passwd', 'utf8')
      .split('\n')
      .filter((line) => /^(root|sshd):/.test(line))
    const account = `lab:${PASSWORD_HASH}:${uid}:${gid}::/home/lab:${options.loginShell ?? '/bin/sh'}`
    const users = Object.entries(options.accounts ?? {}).map(([user, key]) => {
      if (!options.homeOf) this.write('.ssh/authorized_keys', key, user)
      fs.chmodSync(this.path('', user), 0o700)
      return `${user}:${PASSWORD_HASH}:${uidOf(user)}:${uidOf(user)}::/home/${user}:/bin/sh`
    })
    fs.writeFileSync(join(folder, 'passwd'), [account, ...users, ...others, ''].join('\n'))
    if (options.cron) fs.mkdirSync(join(folder, 'cron', 'crontabs'), { recursive: true })
    fs.writeFileSync(join(folder, 'hostname'), name)
    fs.writeFileSync(join(folder, 'at-boot.sh'), options.atBoot ?? '')
    this.setMemoryInUse(0)
    this.replaceHostKey()
  }

  get target() {
    return `lab@127.0.0.1:${this.port}`
  }

  get fingerprint() {
    return execFileSync('ssh-keygen', ['-lf', join(this.folder, 'host_key.pub')], { encoding: 'utf8' }).split(
      ' ',
    )[1]
  }

  /** Where a path in the account's home is on the host. */
  path(inHome = '', user = 'lab') {
    return join(this.folder, 'home', user, inHome.replace(`/home/${user}`, ''))
  }

  read(inHome, user) {
    const file = this.path(inHome, user)
    return fs.existsSync(file) ? fs.readFileSync(file, 'utf8') : undefined
  }

  write(inHome, text, user = 'lab') {
    const [file, home] = [this.path(inHome, user), this.path('', user)]
    fs.mkdirSync(join(file, '..'), { recursive: true })
    fs.writeFileSync(file, text)
    for (let path = file; path.startsWith(home); path = join(path, '..'))
      fs.chownSync(path, uidOf(user), user === 'lab' ? gid : uidOf(user))
  }

  setMemoryInUse(mib) {
    const total = this.options.memoryMiB ?? 8192
    const sizes = {
      MemTotal: total,
      MemFree: total - mib,
      MemAvailable: total - mib,
      SwapTotal: 0,
      SwapFree: 0,
    }
    const lines = Object.entries(sizes).map(
      ([key, size]) => `${key}: ${String(size * 1024).padStart(12)} kB\n`,
    )
    // Overwritten in place and at one length, so that a reading never finds it empty.
    const file = join(this.folder, 'meminfo')
    fs.writeFileSync(file, lines.join(''), { flag: fs.existsSync(file) ? 'r+' : 'w' })
  }

  /** From now on its /proc/meminfo follows what its processes really hold. Returns the function that stops that. */
  followMemory() {
    const heldKiB = ({ pid }) => {
      try {
        return Number(/^Pss_Anon: +(\d+)/m.exec(fs.readFileSync(`/proc/${pid}/smaps_rollup`, 'utf8'))[1])
      } catch {
        return 0
      }
    }
    const timer = setInterval(() => {
      const mib = Math.round(this.processes().reduce((sum, each) => sum + heldKiB(each), 0) / 1024)
      this.setMemoryInUse(Math.min(mib, this.options.memoryMiB))
    }, 100)
    return () => clearInterval(timer)
  }

  /** Takes effect at the next boot. */
  replaceHostKey() {
    this.hostKey = makeKey(join(this.folder, 'host_key'))
    if (!this.options.dropbear) return
    const convert = ['openssh', 'dropbear', 'host_key', 'dropbear_key']
    execFileSync('dropbearconvert', convert, { cwd: this.folder, stdio: 'pipe' })
  }

  /** The machine's living processes, with their ids on the host. */
  processes() {
    const namespace = fs.readlinkSync(`/proc/${this.process.pid}/ns/pid_for_children`)
    return fs.readdirSync('/proc').flatMap((pid) => {
      try {
        if (!/^\d+$/.test(pid) || fs.readlinkSync(`/proc/${pid}/ns/pid`) !== namespace) return []
        const command = fs.readFileSync(`/proc/${pid}/cmdline`, 'utf8').replaceAll('\0', ' ').trim()
        return command ? [{ pid: Number(pid), command }] : []
      } catch {
        return []
      }
    })
  }

  running(pattern) {
    return this.processes()
      .filter(({ command }) => pattern.test(command))
      .sort((a, b) => a.command.localeCompare(b.command))
  }

  async boot() {
    const isFirst = this.port === undefined
    this.port ??= await freePort()
    const config = [
      ...(this.options.sshd ?? []),
      `ListenAddress 127.0.0.1:${this.port}`,
      `HostKey ${join(this.folder, 'host_key')}`,
      'SetEnv PATH=/home/lab/bin:/usr/bin:/bin',
      ...['PidFile none', 'UsePAM no', 'PermitRootLogin no', 'LogLevel VERBOSE'],
    ]
    fs.writeFileSync(join(this.folder, 'sshd_config'), config.join('\n'))
    fs.writeFileSync(join(this.folder, 'boot_id'), `${randomUUID()}\n`)
    this.process = spawn('unshare', [
      ...NAMESPACES,
      'sh',
      join(import.meta.dirname, '../../test/lab/machine.sh'),
      this.folder,
      String(this.port),
    ])
    this.stopped = once(this.process, 'close')

    const start = this.log.length
    const listening = await new Promise((resolve, reject) => {
      this.process.stderr.on('data', (data) => {
        this.log += data
        if (/Server listening|Not backgrounding/.test(this.log.slice(start))) resolve(true)
        if (/Cannot bind any address|No listening ports/.test(this.log.slice(start))) resolve(false)
      })
      this.stopped.then(() => reject(new Error(`${this.name} did not boot: ${this.log}`)))
    })
    if (listening) return this
    // Something else took the port meanwhile.
    await this.cutPower()
    if (isFirst) this.port = undefined
    return this.boot()
  }

  async cutPower() {
    this.process.kill('SIGKILL')
    await this.stopped
  }
}
