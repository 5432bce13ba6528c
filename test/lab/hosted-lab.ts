import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import Sqlite from 'better-sqlite3'
import { onTestFinished } from 'vitest'
import { clientOver } from '../../src-main/contract/api'
import { hostController, systemClock } from '../../src-main/transports/host'

/** A real controller and data folder in this process, with no nodes, whose long timers go off when it is told. */
export class HostedLab {
  folder = mkdtempSync(join(tmpdir(), 'labyard-test-'))
  file = join(this.folder, 'labyard.sqlite')
  failures = []
  aheadMs = 0
  timers = new Set()

  static async open() {
    const lab = new this()
    onTestFinished(() => {
      lab.stop()
      rmSync(lab.folder, { recursive: true, maxRetries: 5 })
    })
    await lab.start()
    return lab
  }

  async start(options = {}) {
    const after = (milliseconds, work) => {
      if (milliseconds < 30_000) return systemClock.after(milliseconds, work)
      this.timers.add(work)
      return () => this.timers.delete(work)
    }
    const clock = { ...systemClock, now: () => Date.now() + this.aheadMs, after }
    const onFailure = ({ problem }) => this.failures.push(problem.code)
    this.hosted = await hostController(this.folder, onFailure, { clock, ...options })
    this.client = clientOver(this.hosted.controller.openSession({ kind: 'owner' }))
  }

  stop() {
    this.hosted?.stop()
  }

  /** As after a sleep of this long. Resolves once a backup that fell due has been tried. */
  async wake(milliseconds) {
    this.aheadMs += milliseconds
    for (const work of [...this.timers]) if (this.timers.delete(work)) work()
    await this.hosted.keeper.turn
  }

  call(method, input = {}) {
    return this.client.call(method, input)
  }

  async submit(more = {}) {
    return (await this.call('jobs.submit', { command: { shell: 'true' }, ...more })).id
  }

  async upload(text) {
    const { transfer } = await this.call('uploads.open')
    const entries = [{ path: 'file', kind: 'file', size: text.length, modified: 1 }]
    await this.call('uploads.write', { transfer, entries, chunks: [Buffer.from(text)] })
    return { id: (await this.call('uploads.finish', { transfer })).id, folder: 'folder' }
  }

  async backups() {
    return (await this.call('backups.list')).backups
  }

  /** The first column of each row. */
  query(sql, file = this.file) {
    const database = new Sqlite(file, { readonly: true })
    try {
      return database.prepare(sql).pluck().all()
    } finally {
      database.close()
    }
  }

  jobIds(file) {
    return this.query('SELECT id FROM jobs ORDER BY id', file)
  }

  fileOf({ name, kind }) {
    return join(
      this.folder,
      ['replaced', 'damaged'].includes(kind) ? 'replaced' : 'backups',
      `${name}.sqlite`,
    )
  }
}
