import { execFile, spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, mkdtempSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { firstAnswer, isInstalled } from './programs'

/** A real pueue daemon with its defaults, whose files and socket lie in a folder of its own. */
export class Pueue {
  log = ''

  /** Why none can be started here, if so. */
  static get obstacle() {
    return isInstalled('pueued') ? undefined : 'not installed'
  }

  /** It ends with `lab`. */
  static async start(lab, { slots }) {
    const pueue = new Pueue(mkdtempSync(join(lab.folder, 'pueue-')))
    lab.cleanups.push(() => pueue.stop())
    const isUp = () => pueue.sh(`pueue parallel ${slots}`).catch(() => '')
    await firstAnswer(isUp, 10, () => `pueue did not start: ${pueue.log}`)
    return pueue
  }

  constructor(folder) {
    this.folder = folder
    this.env = { PATH: process.env.PATH, HOME: folder, XDG_DATA_HOME: folder, XDG_RUNTIME_DIR: folder }
    this.process = spawn('pueued', [], { env: this.env, cwd: folder })
    this.stopped = once(this.process, 'close')
    for (const stream of [this.process.stdout, this.process.stderr])
      stream.on('data', (data) => (this.log += data))
  }

  /** What a line prints in a terminal whose `pueue` talks to this daemon. */
  async sh(line) {
    const { stdout } = await promisify(execFile)('sh', ['-c', line], { env: this.env, cwd: this.folder })
    return stdout.trim()
  }

  /** Empty until the task has started. */
  outputOf(id) {
    const file = join(this.folder, 'pueue', 'task_logs', `${id}.log`)
    return existsSync(file) ? readFileSync(file, 'utf8') : ''
  }

  async stop() {
    this.process.kill()
    await this.stopped
  }
}
