import { writeFileSync } from 'node:fs'
import Sqlite from 'better-sqlite3'
import { Controller } from '../../src-main/controller/controller'
import { Store } from '../../src-main/store/store'
import { sessionAs } from '../lab/members'
import { connect } from './connection'

/** One run of the real controller, scheduler and store, from its start until it is killed. */
export class Host {
  isDead = false
  asleepUntil = 0

  /** `image` is what its disk holds, and `prepare` may write to the store before the controller opens. */
  constructor(world, file, image, prepare = () => {}) {
    const { clock, random, network, nodes } = (this.world = world)
    const after = (milliseconds, work) =>
      this.isDead
        ? () => {}
        : clock.after(Math.max(0, this.asleepUntil - clock.time) + milliseconds, work, this)
    this.clock = { now: () => clock.time, after, soon: (work) => void after(0, work) }

    if (image) writeFileSync(file, image)
    // A disk of any speed, so that whatever does not wait for a commit gets ahead of it.
    const defer = (commit) => after(random.oneOf([0, 2, 10, 60]), commit)
    this.store = new Store(file, { defer, onFailure: (failure) => world.fail(failure.message) })
    if (network.broken === 'commitOrder') this.store.committed = async () => {}
    this.disk = new Sqlite(file, { readonly: true })
    prepare(this.store)

    const nodeOf = ({ id }) => nodes.find(({ name }) => name === id)
    this.controller = new Controller({
      ...{ store: this.store, clock: this.clock, random },
      connector: {
        connect: (node, events) => connect(network, this, nodeOf(node), events),
        forgetFailures() {},
      },
      host: { pid: 0, dataFolder: '', accountName: 'ada' },
    })
    this.lab = this.controller.lab
  }

  get isAsleep() {
    return this.asleepUntil > this.world.clock.time
  }

  /** `onAnswer` hears the outcome, unless the controller dies first. */
  call(method, input, onAnswer = () => {}, name = undefined) {
    const session = sessionAs(this.controller, name)
    session
      .request(method, input)
      .then((outcome) => {
        session.close()
        if (outcome.problem?.code === 'internal' && !this.isDead)
          this.world.fail(outcome.problem.params.detail)
        else if (!this.isDead) onAnswer(outcome)
      })
      .catch((error) => this.world.fail(error.message))
  }

  /** Timers stand still meanwhile, and the clock does not. */
  sleep(milliseconds) {
    this.asleepUntil = this.world.clock.time + milliseconds
    this.world.clock.postpone(this, milliseconds)
  }

  /** What has been committed, and nothing else. */
  image() {
    return this.disk.serialize()
  }

  kill() {
    const image = this.image()
    this.isDead = true
    this.world.clock.forget(this)
    this.disk.close()
    this.store.close()
    return image
  }
}
