import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'

// Without the processor's help, /dev/kvm may open and still not run an ordinary kernel.
const hasVirtualization = /\b(vmx|svm)\b/.test(readFileSync('/proc/cpuinfo', 'utf8'))

export const HARDWARE = [
  ...(hasVirtualization ? ['-accel', 'kvm'] : []),
  ...['-accel', 'tcg', '-smp', '2', '-m', '2048', '-nodefaults', '-display', 'none', '-no-reboot'],
  ...['-device', 'virtio-net,netdev=net,romfile=', '-device', 'virtio-rng'],
  ...['-append', 'root=/dev/vda rw console=ttyS0 quiet net.ifnames=0 panic=-1'],
]

export const qemuVersion = () => execFileSync('qemu-system-x86_64', ['--version'])

/** One run of QEMU, from power on to power off. The guest reaches nothing, and only its sshd is reached. */
export class Qemu {
  /** What the guest's console, QEMU and its monitor have printed. */
  log = ''

  /** Port 0 takes a free one. `snapshot` names a state saved in the disk to go on from. */
  constructor({ image, disk, port = 0, snapshot }) {
    const args = [
      ...HARDWARE,
      ...['-kernel', join(image, 'kernel'), '-initrd', join(image, 'initrd')],
      ...['-drive', `file=${disk},if=virtio,cache=unsafe`],
      ...['-netdev', `user,id=net,restrict=on,hostfwd=tcp:127.0.0.1:${port}-:22`],
      ...['-serial', 'stdio', '-chardev', 'socket,id=monitor,fd=3', '-mon', 'monitor'],
      ...(snapshot ? ['-loadvm', snapshot] : []),
    ]
    // The machine loses power when the test that started it goes away.
    this.process = spawn('setpriv', ['--pdeathsig', 'KILL', 'qemu-system-x86_64', ...args], {
      stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
    })
    this.stopped = once(this.process, 'close')
    this.outputs = this.process.stdio.slice(1)
    this.monitor = this.process.stdio[3]
    // A QEMU that has gone is reported by `printed`, with its last words.
    this.monitor.on('error', () => {})
    for (const output of this.outputs) output.on('data', (data) => (this.log += data))
  }

  printed(pattern) {
    return new Promise((resolve, reject) => {
      const look = () => pattern.test(this.log) && resolve(this.log.match(pattern))
      for (const output of this.outputs) output.on('data', look)
      look()
      this.stopped.then(() => reject(new Error(`The virtual machine stopped: ${this.log}`)), reject)
    })
  }

  booted() {
    return this.printed(/Ready for tests/)
  }

  async sshPort() {
    this.monitor.write('info usernet\n')
    return Number((await this.printed(/HOST_FORWARD\].* 127\.0\.0\.1 +(\d+) /))[1])
  }

  async saveAndQuit(snapshot) {
    this.monitor.write(`savevm ${snapshot}\nquit\n`)
    await this.stopped
    if (/^Error/m.test(this.log)) throw new Error(`The virtual machine was not saved: ${this.log}`)
  }

  async kill() {
    this.process.kill('SIGKILL')
    await this.stopped
  }
}
