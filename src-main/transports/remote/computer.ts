import { clientOver, outcomeOf, TOPICS, type LabEvent, type Outcome, type Topic } from '../../contract/api'
import { isComputerMethod, type ComputerMethod, type ComputerStatus } from '../../contract/computer'
import type { Method, ValidInput } from '../../contract/inputs'
import { validInput } from '../../contract/validate'
import type { Actor, Session } from '../../controller/controller'
import { Conversations } from '../../controller/conversations'
import { labelOf, titleOf } from '../../model/login'
import { problemOf, Refusal, type Problem } from '../../model/notices'
import type { Ask } from '../../model/onboarding'
import type { NodeLogins } from '../../nodes/node-logins'
import { renewedRoute, resolveRoute } from '../../nodes/ssh/destination'
import type { Connection } from '../../nodes/ssh/handshake'
import type { Switchboard } from '../switchboard'
import { addNode, enrol, listHosts, logIn, reconnectNode, type Introducer } from './introducing'
import { asMembers, RemoteLab } from './remote-lab'
import type { Remote, Remotes } from './remotes'
import type { Stations } from './stations'

const ONLY_FOR_REMOTE = ['nodes.add', 'nodes.reconnect', 'nodes.sshHosts', 'nodes.retry', 'backups.make']

/** What only a process that holds the data folder can do. */
export interface Holder {
  stations: Stations
  /** Stops using the present controller, and after `work` uses whichever `Remotes` then names. Calls wait meanwhile. */
  switchOver(work: () => Promise<void>): Promise<void>
}

interface Visit extends Introducer {
  conversations: Conversations
}

type Answers<M extends Method> = { [Each in M]: (input: ValidInput<Each>, visit: Visit) => unknown }

/** The Labyard on this computer. It answers what concerns the computer, and passes the rest to the lab's controller. */
export class Computer {
  private readonly listeners = new Set<(event: LabEvent) => void>()
  private remote: RemoteLab | undefined
  /** A login that a person has just made, which the next `plugIn` goes on with. */
  private login: Connection | undefined

  constructor(
    private readonly board: Switchboard,
    private readonly remotes: Remotes,
    private readonly logins: NodeLogins,
    private readonly holder?: Holder,
  ) {}

  get isRemote(): boolean {
    return this.remotes.current !== undefined
  }

  /** False if the controller is to run here. */
  plugIn(): boolean {
    const { current } = this.remotes
    if (!current) return false
    const stations = current.station && this.holder?.stations
    const hooks = {
      onChange: () => this.announce(['computer']),
      revive: stations && (() => stations.revive()),
    }
    this.remote = new RemoteLab(current, this.logins.client, hooks, this.login)
    this.login = undefined
    this.board.connect(this.remote)
    // A takeover should not have to do without a new node, member or enrolment, whoever made it.
    if (stations)
      this.remote
        .openSession()
        .onEvent(
          (event) => event.type === 'changed' && event.topics.includes('audit') && stations.backUpSoon(),
        )
    return true
  }

  unplug(): void {
    this.remote?.close()
    this.remote = undefined
  }

  announce(topics: Topic[] = TOPICS): void {
    for (const listener of this.listeners) listener({ type: 'changed', topics })
  }

  openSession(actor: Actor, onEnd?: (why: Problem) => void): Session {
    const session = this.board.openSession(actor, onEnd)
    if (actor.kind !== 'owner') return session
    const listeners = new Set<(event: LabEvent) => void>()
    const emit = (event: LabEvent) => listeners.forEach((listener) => listener(event))
    const { logins, remotes } = this
    const visit = { lab: clientOver(session), logins, remotes, conversations: new Conversations(emit) }
    this.listeners.add(emit)
    return {
      ...session,
      request: (method, input) => this.request(method, input, session, visit),
      onEvent(listener) {
        const stop = session.onEvent(listener)
        listeners.add(listener)
        return () => (stop(), listeners.delete(listener))
      },
      close: () => {
        this.listeners.delete(emit)
        visit.conversations.close()
        session.close()
      },
    }
  }

  private async request(method: string, input: unknown, session: Session, visit: Visit): Promise<Outcome> {
    const answer = <M extends Method>(answers: Answers<M>, name: M) =>
      outcomeOf(async () => await answers[name](validInput(name, input), visit))
    if (isComputerMethod(method)) return answer(this.own, method)
    const isPartlyOwn =
      Object.hasOwn(this.partly, method) && (this.isRemote || !ONLY_FOR_REMOTE.includes(method))
    return isPartlyOwn
      ? answer(this.partly, method as keyof Computer['partly'])
      : session.request(method, input)
  }

  private readonly own: Answers<ComputerMethod> = {
    'computer.status': () => this.status(),
    'computer.move': (input, { lab }) => this.stations.move(input, lab),
    'computer.stopMove': () => this.stations.stopMove(),
    'computer.takeBack': () => this.stations.takeBack(),
    'computer.takeOver': (_, { lab }) => this.stations.takeOver(lab),
    'computer.upgrade': ({ runtime }, { lab }) => this.stations.upgrade(runtime, lab),
    'computer.join': (input, visit) =>
      visit.conversations.hold(input, ({ ask }) => this.join(input, visit, ask)),
    'computer.leave': () => this.leave(),
    'computer.reconnect': (input, { conversations }) =>
      conversations.hold(input, ({ ask }) => this.reconnect(input, ask)),
    'computer.enrol': (input, visit) =>
      visit.conversations.hold(input, (conversation) => enrol(visit, input, conversation)),
  }

  /** The controller's methods that need something of this computer. */
  private readonly partly: Answers<
    | 'nodes.add'
    | 'nodes.reconnect'
    | 'nodes.sshHosts'
    | 'nodes.answer'
    | 'nodes.abandon'
    | 'nodes.remove'
    | 'nodes.retry'
    | 'backups.make'
  > = {
    'nodes.add': (input, visit) =>
      visit.conversations.hold(input, (conversation) => addNode(visit, input, conversation)),
    'nodes.reconnect': (input, visit) =>
      visit.conversations.hold(input, (conversation) => reconnectNode(visit, input, conversation)),
    'nodes.sshHosts': ({ sshConfig }, visit) => listHosts(visit, sshConfig),
    'nodes.answer': (input, { conversations, lab }) => {
      const { ticket, answer: text, ...choices } = input
      conversations.answer(ticket, text === null ? null : { text, ...choices })
      return this.remotes.current ? undefined : lab.call('nodes.answer', input)
    },
    'nodes.abandon': (input, { conversations, lab }) => {
      conversations.abandon(input.ticket)
      return lab.call('nodes.abandon', input).catch(() => {})
    },
    'nodes.remove': async (input, { lab }) => {
      const removal = await lab.call('nodes.remove', input)
      await this.holder?.stations.onNodeRemoved(input.name)
      return removal
    },
    'nodes.retry': ({ hasSlept }, { lab }) => {
      this.logins.forgetFailures()
      // It is only this computer that has slept.
      return hasSlept ? this.remote?.hangUp() : lab.call('nodes.retry', {})
    },
    'backups.make': async (_, { lab }) => {
      const backup = await lab.call('backups.make', {})
      await this.holder?.stations.fetchBackup()
      return backup
    },
  }

  private get stations(): Stations {
    if (!this.holder) throw new Refusal('needsTheApp', {})
    return this.holder.stations
  }

  private status(): ComputerStatus {
    const { current, former } = this.remotes
    const stations = this.holder?.stations
    return {
      remote: current
        ? {
            address: `${current.ssh.user}@${labelOf(current.ssh)}`,
            problem: this.remote?.problem ?? null,
            needsPerson: this.remote?.needsPerson ?? false,
            station: stations?.view() ?? null,
          }
        : null,
      work: stations?.work ?? null,
      step: stations?.step ?? null,
      leftovers: stations?.work === 'move' ? [] : former.map(({ station }) => station.node),
    }
  }

  private async join(
    { target, port, sshConfig, keyFile, fingerprint }: ValidInput<'computer.join'>,
    { lab }: Visit,
    ask: Ask | undefined,
  ): Promise<{ member: string }> {
    const { current } = this.remotes
    // A member may join again, as when the controller has moved.
    if (current?.station) throw new Refusal('labNotEmpty', {})
    const own = !current && this.holder && (await lab.call('lab.status', {}))
    if (own && (own.nodes > 0 || own.hasJobs)) throw new Refusal('labNotEmpty', {})
    const source = { target, port, sshConfig }
    const route = await resolveRoute(source)
    const { connection, ssh } = await byKey(titleOf(route.node.endpoint), ask, (asking) =>
      logIn(this.logins, route, source, { keyFile, fingerprint, ask: asking }),
    )
    const trial = new RemoteLab({ ssh }, this.logins.client, {}, { ...connection, close() {} })
    try {
      const { you } = await clientOver(trial.openSession()).call('lab.status', {})
      await this.use({ ssh }, connection)
      return { member: you.name }
    } catch (error) {
      connection.close()
      const problem = problemOf(error)
      throw Refusal.of(problem.code === 'controllerAway' ? problem.params.why : problem)
    } finally {
      trial.close()
    }
  }

  private async reconnect(
    { keyFile, fingerprint }: ValidInput<'computer.reconnect'>,
    ask: Ask | undefined,
  ): Promise<void> {
    const { current } = this.remotes
    if (!current) throw new Refusal('notRemote', {})
    if (this.holder?.stations.work) throw new Refusal('stationBusy', {})
    const former = current.ssh
    const route = await renewedRoute(former)
    const enter = (asking: Ask | undefined) =>
      logIn(this.logins, route, former.source, { keyFile, fingerprint, ask: asking, former })
    const { connection, ssh } = await (current.station ? enter(ask) : byKey(titleOf(former), ask, enter))
    await this.use({ ...current, ssh }, connection)
  }

  private leave(): Promise<void> {
    const { current } = this.remotes
    if (!current) throw new Refusal('notJoined', {})
    if (current.station) throw new Refusal('onlyMembersLeave', {})
    return this.use(undefined)
  }

  private async use(current: Remote | undefined, login?: Connection): Promise<void> {
    const save = async () => {
      await this.remotes.save(() => ({ current }))
      this.login = login
    }
    if (this.holder) return this.holder.switchOver(save)
    await save()
    this.board.disconnect()
    this.unplug()
    this.plugIn()
  }
}

/** Logs in as a member, who must not be asked for the password of the controller's account. */
function byKey<T>(
  host: string,
  ask: Ask | undefined,
  enter: (ask: Ask | undefined) => Promise<T>,
): Promise<T> {
  let isKeyRefused = false
  const asking: Ask | undefined =
    ask &&
    ((question) =>
      question.kind === 'password' && question.host === host
        ? ((isKeyRefused = true), Promise.resolve(null))
        : ask(question))
  return enter(asking).catch((error: unknown) => {
    throw isKeyRefused ? new Refusal('unknownKey', {}) : Refusal.of(asMembers(problemOf(error)))
  })
}
