import { execFile, spawn } from 'node:child_process'
import { once } from 'node:events'
import {
  appendFileSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import { rm } from 'node:fs/promises'
import { join, relative } from 'node:path'
import { buffer, text } from 'node:stream/consumers'
import { promisify } from 'node:util'
import { connectTo } from '../../src-main/transports/socket-client'
import { cableTo } from './cable'
import { Machine, makeKey } from './machine'

export const PROJECT = join(import.meta.dirname, '..', '..')
/** A controller refuses to be kept in memory, which /tmp often is. */
const ON_DISK = '/var/tmp'
const COMMAND = join(PROJECT, 'out', 'main', 'labyard.cjs')

/** An admin's computer with a home and a data folder of its own, and the machines around it. */
export class TestLab {
  folder = mkdtempSync(join(ON_DISK, 'labyard-test-'))
  home = join(this.folder, 'admin')
  data = join(this.folder, 'data')
  env = {
    PATH: `${this.folder}/bin:${process.env.PATH}`,
    LANG: 'C.UTF-8',
    HOME: this.home,
    LABYARD_HOME: this.data,
    // No test may download Node.js from the internet.
    LABYARD_NODE_MIRROR: 'none:',
  }
  cleanups = []

  constructor() {
    mkdirSync(join(this.home, '.ssh'), { recursive: true })
    // When this computer is a node, its real account must not be made to linger or be given cgroups.
    mkdirSync(join(this.folder, 'bin'))
    for (const tool of ['loginctl', 'systemd-run']) symlinkSync('/bin/false', join(this.folder, 'bin', tool))
    this.publicKey = makeKey(join(this.home, '.ssh', 'id_ed25519'))
  }

  /** A machine that accepts the admin's key, unless `authorizedKeys` says otherwise. */
  async machine(name, options = {}) {
    const machine = new Machine(join(this.folder, name), name, { authorizedKeys: this.publicKey, ...options })
    await machine.boot()
    this.cleanups.push(() => machine.cutPower())
    return machine
  }

  /** All test machines share the host's cores, so they are dedicated unless a test is about load. */
  async node(name, { machine: options, unpluggable, delayMs, ...offer } = {}) {
    const machine = await this.machine(name, options)
    if (unpluggable || delayMs) {
      machine.cable = await cableTo(machine, delayMs)
      this.cleanups.push(machine.cable.close)
    }
    const { target } = machine.cable ?? machine
    await this.call('nodes.add', {
      target,
      fingerprint: machine.fingerprint,
      dedicated: true,
      cpuMilli: 4000,
      ...offer,
    })
    return machine
  }

  /** Runs a line on a machine as someone who logs in there, outside Labyard. */
  logIn(machine, line) {
    const options = [
      '-F',
      'none',
      '-o',
      'UserKnownHostsFile=/dev/null',
      '-o',
      'StrictHostKeyChecking=no',
      '-q',
    ]
    const key = join(this.home, '.ssh', 'id_ed25519')
    const child = spawn('ssh', [...options, '-i', key, '-p', machine.port, 'lab@127.0.0.1', line], {
      env: this.env,
    })
    this.cleanups.push(() => child.kill())
    return child
  }

  /** From now on this computer's `ssh` knows these machines, and uses only its own key. */
  trust(...machines) {
    const folder = join(this.home, '.ssh')
    for (const { port, hostKey } of machines)
      appendFileSync(join(folder, 'known_hosts'), `[127.0.0.1]:${port} ${hostKey}`)
    // ssh would look in the real account's home.
    const options = `-F none -o BatchMode=yes -o UserKnownHostsFile=${folder}/known_hosts -o IdentitiesOnly=yes -i ${folder}/id_ed25519`
    writeFileSync(join(this.folder, 'bin', 'ssh'), `#!/bin/sh\nexec /usr/bin/ssh ${options} "$@"\n`, {
      mode: 0o755,
    })
  }

  /** What a line prints in a terminal on this computer. */
  async sh(line) {
    const running = promisify(execFile)('sh', ['-c', line], { env: this.env, cwd: this.home })
    running.child.stdin.end()
    return (await running).stdout.trim()
  }

  spawn(...args) {
    return spawn('node', [COMMAND, ...args], { env: this.env, cwd: this.home })
  }

  async cli(...args) {
    const child = this.spawn(...args)
    child.stdin.end()
    const [bytes, stderr, [code]] = await Promise.all([
      buffer(child.stdout),
      text(child.stderr),
      once(child, 'close'),
    ])
    return { code, bytes, stdout: bytes.toString(), stderr }
  }

  async json(...args) {
    const { code, stdout, stderr } = await this.cli('--json', ...args)
    if (code !== 0) throw new Error(`labyard ${args.join(' ')} exited with ${code}: ${stderr}`)
    return JSON.parse(stdout)
  }

  async serve() {
    const server = (this.server = this.spawn('serve'))
    this.serverLog = ''
    this.serverStopped = once(server, 'close')
    await new Promise((resolve, reject) => {
      server.stderr.on('data', (data) => (this.serverLog += data).includes('is serving') && resolve())
      this.serverStopped.then(() => reject(new Error(this.serverLog)))
    })
    return this.connect()
  }

  async connect() {
    this.client?.close()
    this.client = await connectTo(this.data)
    // That of a controller on another machine would mean another process here.
    const { remote } = await this.call('computer.status')
    this.pid = remote ? undefined : (await this.call('lab.status')).pid
    return this
  }

  async killController() {
    // Without its parent, the process that serves ends too.
    process.kill(this.pid ?? this.server.pid, 'SIGKILL')
    await this.serverStopped
  }

  call(method, input = {}) {
    return this.client.call(method, input)
  }

  async submit(shell, options = {}) {
    return (
      await this.call('jobs.submit', {
        command: shell === undefined ? undefined : { shell },
        memoryMiB: 64,
        ...options,
      })
    ).id
  }

  async editQueues(change) {
    const { plan } = await this.call('queues.plan')
    change(plan)
    await this.call('queues.apply', { plan })
  }

  job(id) {
    return this.call('jobs.show', { id })
  }

  nodeNamed(name) {
    return this.call('nodes.show', { name })
  }

  async ended(id) {
    await this.call('jobs.wait', { ids: [id] })
    return this.job(id)
  }

  async log(id, task) {
    return Buffer.from((await this.call('jobs.log', { id, task })).bytes).toString()
  }

  /** Makes a folder on the admin's computer, from paths and their texts. */
  files(name, texts = {}) {
    for (const [path, text] of Object.entries(texts)) {
      mkdirSync(join(this.home, name, path, '..'), { recursive: true })
      writeFileSync(join(this.home, name, path), text)
    }
    return join(this.home, name)
  }

  /** The texts in a folder on the admin's computer, by their paths. */
  filesIn(name) {
    const folder = join(this.home, name)
    const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter(
      (entry) => !entry.isDirectory(),
    )
    const paths = files.map((file) => join(file.parentPath, file.name))
    return Object.fromEntries(paths.map((path) => [relative(folder, path), readFileSync(path, 'utf8')]))
  }

  /** Submits a small job on the command line. */
  async submitted(...args) {
    return (await this.json('submit', '--memory', '64M', ...args)).id
  }

  async close() {
    this.client?.close()
    this.server?.kill()
    await this.serverStopped
    for (const cleanup of this.cleanups.reverse()) await cleanup()
    await rm(this.folder, { recursive: true, force: true, maxRetries: 5 })
  }
}

export const indexes = (count) => ({ ranges: [{ first: 1, last: count, step: 1 }] })

/** A shell line that goes on when `machine.write(name, '')` lets it. */
export const gate = (name) => `until [ -e ~/${name} ]; do sleep 0.05; done`

/** A shell line that fills `mib` of memory, forks `children` that share it, prints "full", and stays. */
export const holdMemory = (mib, children = 0) =>
  `exec perl -e '$|=1; $a = "x"; $a x= ${mib} << 20; for (1..${children}) { fork or do { sleep 600; exit } } print "full\\n"; sleep 600'`
