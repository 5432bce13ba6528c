import { inWords } from '../../contract/words'
import { readDriverWords } from '../../formats/driver-words'
import { asksFolder } from '../../model/node'
import { problemOf } from '../../model/notices'
import type { DriverAnswer, DriverAsk } from '../../nodes/executor'
import { isPassing } from '../files/inputs'
import type { LiveAttempt } from '../jobs/live-job'
import type { Lab } from '../lab'
import { carryOut } from './commands'

/** Apart from 1, which `wait` gives for a failed task. */
const REFUSED = 2

interface Desk {
  /** The asks that are being carried out, by their paths. */
  open: Set<string>
  /** Those that were answered since the node was last asked for its list. */
  answered: Set<string>
  looks: number
}

/** Answers what drivers ask. An ask belongs to the job whose attempt's folder it lies in, whatever it says. */
export class Drivers {
  private readonly desks = new WeakMap<LiveAttempt, Desk>()

  constructor(private readonly lab: Lab) {}

  /** An ask stays on its node until it is answered, so whatever fails here is tried again with the next reading. */
  async serve(driver: LiveAttempt): Promise<void> {
    const desk = this.desks.get(driver) ?? { open: new Set(), answered: new Set(), looks: 0 }
    this.desks.set(driver, desk)
    if (++desk.looks > 1) return
    for (let served = 0; served < desk.looks;) {
      served = desk.looks
      desk.answered.clear()
      const asks = await driver.account.executor?.asks(asksFolder(driver.record)).catch(() => undefined)
      for (const ask of asks ?? []) {
        if (desk.open.has(ask.path) || desk.answered.has(ask.path)) continue
        desk.open.add(ask.path)
        void this.answer(driver, ask)
          .catch(() => {})
          .then(() => desk.open.delete(ask.path) && desk.answered.add(ask.path))
      }
    }
    desk.looks = 0
  }

  private async answer(driver: LiveAttempt, ask: DriverAsk): Promise<void> {
    if (driver.record.cause || !this.lab.jobs.isLive(driver.job)) return
    let answer: DriverAnswer
    try {
      answer = await carryOut(this.lab, driver, readDriverWords(ask.words))
    } catch (error) {
      const problem = problemOf(error)
      if (isPassing(error) || problem.code === 'nodeNotConnected') return
      answer = { status: REFUSED, isError: true, text: `labyard-driver: ${inWords(problem)}\n` }
    }
    await this.lab.context.store.committed()
    await driver.account.executor?.answer(ask, answer)
  }
}
