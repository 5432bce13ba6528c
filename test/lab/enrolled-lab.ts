import { execFile } from 'node:child_process'
import { mkdirSync, writeFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { expect, onTestFinished, vi } from 'vitest'
import { clientOver } from '../../src-main/contract/api'
import { hostController, systemClock } from '../../src-main/transports/host'
import { TestLab } from './lab'
import { makeKey } from './machine'
import { actorOf, publicKeyOf } from './members'

const MEMBERS = ['ada', 'bo']
/** Polls and retries come this many times sooner. Deadlines, which are longer, stay as they are. */
const HASTE = 10

/** Runs a line as on a computer whose ssh has this key alone. */
export function pasteWith(keyFile, line, env, shell = 'sh') {
  const bin = `${keyFile}_bin`
  const trusting = '-F none -q -o UserKnownHostsFile=/dev/null -o StrictHostKeyChecking=no'
  const ssh = `/usr/bin/ssh ${trusting} -o BatchMode=yes -o IdentitiesOnly=yes -i ${keyFile}`
  mkdirSync(bin, { recursive: true })
  writeFileSync(join(bin, 'ssh'), `#!/bin/sh\nexec ${ssh} "$@"\n`, { mode: 0o755 })
  return promisify(execFile)(shell, ['-c', line], { env: { ...env, PATH: `${bin}:${env.PATH}` } })
}

/** A controller in this process, with real machines on which each member has an account of their name. */
export class EnrolledLab extends TestLab {
  aheadMs = 0
  accounts = {}
  sessions = {}
  recoveryKey = publicKeyOf('recovery').replace(/ \S+$/, '')

  static async open() {
    const lab = new this()
    onTestFinished(() => lab.close().finally(() => vi.unstubAllEnvs()))
    // The controller reads its account's keys, and as a station writes to its authorized_keys.
    vi.stubEnv('HOME', lab.home)
    vi.stubEnv('SSH_AUTH_SOCK', undefined)
    expect(homedir()).toBe(lab.home)
    await lab.start()
    for (const name of MEMBERS) {
      lab.accounts[name] = makeKey(join(lab.folder, `${name}_key`))
      await lab.addMember(name)
    }
    return lab
  }

  async start(options = {}) {
    const after = (milliseconds, work) =>
      systemClock.after(milliseconds > 3000 ? milliseconds : milliseconds / HASTE, work)
    const clock = { ...systemClock, now: () => Date.now() + this.aheadMs, after }
    this.hosted = await hostController(this.data, expect.fail, { clock, ...options })
    this.sessions = {}
    this.client = { ...clientOver(this.hosted.controller.openSession({ kind: 'owner' })), close() {} }
  }

  /** Starts the controller again, as if it had been moved to the node `one`. */
  becomeStation() {
    const address = { user: 'lab', host: 'gate.example', port: 2222, fingerprint: '' }
    const { recoveryKey } = this
    this.stop()
    return this.start({ station: { id: 'here', folder: '/nowhere', node: 'one', address, recoveryKey } })
  }

  stop() {
    this.hosted.stop()
  }

  close() {
    this.stop()
    return super.close()
  }

  addMember(name) {
    return this.call('members.add', { name, keys: publicKeyOf(name) })
  }

  /** The lab, with its calls made as this member. */
  as(name) {
    this.sessions[name] ??= clientOver(this.hosted.controller.openSession(actorOf(name)))
    return Object.create(this, { client: { value: this.sessions[name] } })
  }

  node(name, { machine, ...more } = {}) {
    return super.node(name, { machine: { accounts: this.accounts, ...machine }, ...more })
  }

  paste(name, line, shell) {
    return pasteWith(join(this.folder, `${name}_key`), line, this.env, shell)
  }

  /** Returns each node's problem. */
  async check(name, wish = {}) {
    const outcomes = await this.as(name).call('enrolment.check', { account: name, ...wish })
    return outcomes.map(({ problem }) => problem?.code ?? null)
  }

  async enrol(name, wish = {}) {
    await this.paste(name, (await this.as(name).call('enrolment.offer', { account: name, ...wish })).command)
    expect(new Set(await this.check(name, wish))).toEqual(new Set([null]))
    return this.as(name)
  }

  /** What a job prints. */
  async printed(shell, options) {
    const id = await this.submit(shell, options)
    await this.ended(id)
    return (await this.log(id)).trim()
  }

  async whyWaiting(id) {
    return (await this.job(id)).waiting?.code
  }

  async enrolmentsOn(name) {
    return (await this.nodeNamed(name)).enrolments
  }
}
