import { Refusal } from '../../src-main/model/notices'
import { ClockedLab } from './clocked-lab'
import { sessionAs } from './members'
import { nodeRecord } from './virtual-lab'

export const HOOK_URL = 'https://chat.example/hooks/s3cret'

/** A clocked lab whose nodes can be given trouble, and whose webhook answers as `answer` says. */
export class AlertingLab extends ClockedLab {
  /** What the admin has heard, across restarts. */
  heard = []
  posts = []
  answer = () => ({ status: 200, retryAfterSeconds: 0 })
  /** By node: the code that connecting fails with, and what its readings add. */
  faults = {}
  readings = {}

  async start() {
    await super.start()
    this.listen(undefined, this.heard)
  }

  listen(name, heard = []) {
    const session = sessionAs(this.controller, name)
    session.onEvent((event) => event.type === 'alert' && heard.push(event.alert))
    return heard
  }

  async addRemoteNodes(...names) {
    for (const name of names)
      this.store.saveNode({ ...nodeRecord(name), ssh: { host: name }, sharedAccount: true })
    await this.restart()
  }

  async restart() {
    this.crash()
    await this.start()
  }

  connect(events, { name }) {
    const executor = super.connect(events)
    const read = async () => {
      if (this.faults[name]) throw new Refusal(this.faults[name], { host: name })
      return { ...(await executor.read()), ...this.readings[name] }
    }
    return { ...executor, read }
  }

  async post(url, { body }, signal) {
    this.posts.push({ url, sentAt: this.time, raw: body, ...JSON.parse(body) })
    return this.answer(signal)
  }

  turnOn(url = HOOK_URL) {
    return this.call('alerts.update', { url })
  }
}
