import { Refusal } from '../../src-main/model/notices'

const REPLY_DEADLINE_MS = 30_000
/** How long a dead connection's agent may go on hearing what was sent to it. */
const LATEST_MS = 40_000

const lost = (detail) => new Refusal('connectionLost', { detail })

/**
 * One controller's connection to a virtual node. Requests and replies keep their order, and one that is dropped
 * leaves the connection silent. `network` has `delay()`, `fault(kinds)`, `isCut(node)` and `onRequest`.
 */
class Connection {
  waiters = []
  isSilent = false
  isClosed = false
  /** When the last message in each direction arrives. */
  arrivals = { there: 0, back: 0 }
  onBroken = () => {}

  constructor(network, host, node) {
    Object.assign(this, { network, host, node, clock: node.clock, bootId: node.bootId })
  }

  send(direction, work) {
    const { clock, arrivals, network } = this
    arrivals[direction] = Math.max(arrivals[direction], clock.time + network.delay())
    clock.after(arrivals[direction] - clock.time, () => {
      this.isSilent ||= network.isCut(this.node) || this.host.isAsleep
      if (!this.isSilent && !(direction === 'back' && (this.isClosed || this.host.isDead))) work()
    })
  }

  request(name, ...fields) {
    if (this.isClosed) return Promise.reject(lost('closed'))
    return new Promise((resolve, reject) => {
      const cancel = this.host.clock.after(REPLY_DEADLINE_MS, () => this.break('the node stopped answering'))
      this.waiters.push({ resolve, reject, cancel })
      if (!this.host.isDead) this.send('there', () => this.arrive(name, fields))
    })
  }

  arrive(name, fields) {
    const { network, clock } = this
    const fault = network.fault(['dropRequest', 'dropReply', 'late', 'repeat', 'reset'])
    const again = () => clock.after(network.delay(LATEST_MS), () => this.serve(name, fields))
    this.isSilent = fault === 'dropRequest' || fault === 'late'
    if (fault === 'late') again()
    if (this.isSilent) return

    const reply = this.serve(name, fields)
    if (fault === 'repeat' && reply && !reply.error) again()
    this.isSilent = fault === 'dropReply' || !this.node.isOn
    this.send('back', () => {
      if (!reply || fault === 'reset') return this.break('the node closed it')
      const { resolve, reject, cancel } = this.waiters.shift()
      cancel()
      if (reply.error) reject(reply.error)
      else resolve(reply.result)
    })
  }

  /** Gives nothing if the agent is gone. */
  serve(name, fields) {
    const { node, generation } = this
    if (!node.isOn || node.bootId !== this.bootId || !this.isCurrent(generation)) return undefined
    this.network.onRequest(this, name, fields)
    try {
      return { result: name === 'attach' ? this.attach(...fields) : node[name](...fields) }
    } catch (error) {
      if (error instanceof Refusal) return { error }
      throw error
    }
  }

  isCurrent(generation) {
    return !generation || generation === this.node.generation || this.network.broken === 'fence'
  }

  /** Only the newest agent hears of ends. */
  attach(events) {
    const { network, clock } = this
    this.node.onEnded = (end) => {
      const fault = network.fault(['dropReply', 'repeat'])
      const tell = () => this.send('back', () => events.onEnded(end))
      if (fault !== 'dropReply') tell()
      if (fault === 'repeat') clock.after(network.delay(LATEST_MS), tell)
    }
  }

  close(error = lost('closed')) {
    this.isClosed = true
    for (const { reject, cancel } of this.waiters.splice(0)) {
      cancel()
      reject(error)
    }
  }

  break(detail) {
    if (this.isClosed) return
    this.close(lost(detail))
    this.onBroken(lost(detail).problem)
  }
}

/** The steps of AgentExecutor.attach, and an `Executor` over them. */
export async function connect(network, host, node, events) {
  const connection = new Connection(network, host, node)
  const call =
    (name) =>
    (...fields) =>
      connection.request(name, ...fields)
  try {
    const holder = await call('holder')()
    const generation = await events.generationAfter(holder)
    await call('fence')(holder.generation, generation)
    connection.generation = generation
    await call('attach')(events)
  } catch (error) {
    connection.close()
    throw error
  }
  connection.onBroken = events.onDisconnected
  return {
    bootId: connection.bootId,
    ...Object.fromEntries(
      ['launch', 'stop', 'withdraw', 'pause', 'reconcile', 'read'].map((name) => [name, call(name)]),
    ),
    readGpus: async () => ({ cards: (await call('read')()).cards, gpuProblem: null }),
    files: {
      delete: call('delete'),
      prune: async () => {},
      async *launches(since) {
        yield* await call('launches')(since)
      },
    },
    close: () => connection.close(),
  }
}
