import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import * as fs from 'node:fs'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { BOOTED_DISK, IMAGE, SNAPSHOT } from './image'
import { Qemu } from './qemu'

const HOST_KEY = join(IMAGE, 'host_key.pub')

/** Debian 12 with systemd and OpenSSH on loopback. Its accounts are root, and `lab` and `owner` without sudo. */
export class VirtualMachine {
  /** Options: `authorizedKeys`, which `lab` accepts. */
  constructor(folder, options = {}) {
    Object.assign(this, { folder, options, disk: join(folder, 'disk.qcow2') })
    fs.mkdirSync(folder, { recursive: true })
    fs.copyFileSync(BOOTED_DISK, this.disk, fs.constants.COPYFILE_FICLONE)
    fs.writeFileSync(join(folder, 'known_hosts'), `vm ${fs.readFileSync(HOST_KEY, 'utf8')}`)
  }

  get target() {
    return `lab@127.0.0.1:${this.port}`
  }

  get fingerprint() {
    return execFileSync('ssh-keygen', ['-lf', HOST_KEY], { encoding: 'utf8' }).split(' ')[1]
  }

  /** The first boot resumes a saved one, which is quick. Later ones start the kernel, on the same disk and port. */
  async boot() {
    const snapshot = this.qemu ? undefined : SNAPSHOT
    this.qemu = new Qemu({ image: IMAGE, disk: this.disk, port: this.port, snapshot })
    this.port = await this.qemu.sshPort()
    if (!snapshot) await this.qemu.booted()
    else {
      const authorize = `echo '${this.options.authorizedKeys ?? ''}' >>~lab/.ssh/authorized_keys`
      // A resumed system clock shows the time of the saving, but the hardware's follows the host.
      await this.run('root', `date -s @$(cat /sys/class/rtc/rtc0/since_epoch) && ${authorize} && sync`)
    }
    return this
  }

  ssh(account, shellLine) {
    const options = [
      ...['BatchMode=yes', 'IdentitiesOnly=yes', 'IdentityAgent=none', 'HostKeyAlias=vm'],
      `UserKnownHostsFile=${join(this.folder, 'known_hosts')}`,
      // The default exchange takes seconds under emulation.
      'KexAlgorithms=curve25519-sha256',
    ]
    return spawn('ssh', [
      ...['-F', 'none', '-i', join(IMAGE, 'key'), '-p', String(this.port)],
      ...options.flatMap((option) => ['-o', option]),
      ...[`${account}@127.0.0.1`, shellLine],
    ])
  }

  /** What the line prints, trimmed; rejects if it fails. Each call is a login, but root's opens no session. */
  run(account, shellLine) {
    const shell = this.ssh(account, shellLine)
    shell.stdin.end()
    return outputOf(shell)
  }

  configureLogind(...settings) {
    const lines = settings.map((setting) => `echo ${setting} >>/etc/systemd/logind.conf`)
    return this.run('root', [...lines, 'systemctl restart systemd-logind'].join(' && '))
  }

  /** From now on it takes an admin's password, as it does on many servers. */
  forbidLingering() {
    const rule = `polkit.addRule(function (action) { if (/linger/.test(action.id)) return polkit.Result.AUTH_ADMIN })`
    return this.run(
      'root',
      `echo '${rule}' >/etc/polkit-1/rules.d/10-linger.rules && systemctl restart polkit`,
    )
  }

  async reboot() {
    // By a timer, so that the shutdown does not cut the answer off.
    await this.run('root', 'systemd-run --on-active=0 --timer-property=AccuracySec=1ms systemctl reboot')
    await this.qemu.stopped
    return this.boot()
  }

  async cutPower() {
    await this.qemu?.kill()
  }
}

async function outputOf(shell) {
  const [stdout, stderr, [code]] = await Promise.all([
    text(shell.stdout),
    text(shell.stderr),
    once(shell, 'close'),
  ])
  if (code !== 0) throw new Error(`${shell.spawnargs.slice(-2).join(' ')} exited with ${code}: ${stderr}`)
  return stdout.trim()
}
