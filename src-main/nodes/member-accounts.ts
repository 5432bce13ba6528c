import { keysMark, shutsOut, type Enrolment } from '../model/enrolment'
import { enrolledRoot, nodePath, type LabNode } from '../model/node'
import { problemOf, Refusal } from '../model/notices'
import { AgentExecutor } from './agent/agent-executor'
import { connectBy } from './agent/attaching'
import { withChannel, type AgentChannel } from './agent/channel'
import { check, sees } from './agent/installation'
import { withOverflow, type Link } from './agent/shell'
import { linesMarked } from './authorized-keys'
import type { AccountConnector } from './connector'
import { IGNORE_EVENTS, type Executor, type ExecutorEvents } from './executor'
import { arrangeForLogout } from './logout'
import type { NodeLogins } from './node-logins'
import { runTestJob } from './test-job'

const HOME = /^\/[^\0]{0,1000}$/

/** An account that hangs must not hold up the admin who removes its member or its node. */
const UNINSTALL_MS = 60_000

/** Keeps the agent in members' own accounts, which it enters with Labyard's own key alone. */
export class MemberAccounts implements AccountConnector {
  constructor(
    private readonly logins: NodeLogins,
    private readonly controllerPaths: () => string[],
  ) {}

  async enrol(node: LabNode, wish: Omit<Enrolment, 'home'>): Promise<Enrolment> {
    const [{ user }, mark] = [wish, keysMark(node.id, wish)]
    const named = { account: user, node: node.name }
    const link = await this.freshLink(node, user)
    if (!link) throw new Refusal('notAuthorised', named)

    return withChannel(link, async (channel) => {
      // The key opens others' accounts too, so only the member's own mark shows that this one is theirs.
      if ((await linesMarked(channel, mark)).length === 0) throw new Refusal('notAuthorised', named)
      const { home } = await check(channel)
      if (!HOME.test(home)) throw new Refusal('sentGarbage', { kind: 'nonsense' })
      const sharesHome = nodePath(home, '') === nodePath(node.home, '')
      if (sharesHome || (await sees(channel, this.controllerPaths(), home)))
        throw new Refusal('accountNotOwn', named)
      await this.logins.authorize(channel, user, mark)
      await arrangeForLogout(channel)
      const enrolment = { ...wish, home }
      await this.prove(node, enrolment, link, channel)
      return enrolment
    })
  }

  connect(node: LabNode, enrolment: Enrolment, events: ExecutorEvents): Promise<Executor> {
    const { logins } = this
    return connectBy(
      () => logins.linkAs(node, enrolment.user),
      async (link, channel) => {
        const site = { root: enrolledRoot(node.id, enrolment), cards: [] }
        const executor = await AgentExecutor.attach(link, channel, site, events)
        if (logins.peerKeys && !enrolment.isLeaving)
          logins.authorize(channel, enrolment.user, keysMark(node.id, enrolment)).catch(() => {})
        return executor
      },
    )
  }

  async withdraw(node: LabNode, enrolment: Enrolment): Promise<void> {
    const link = await this.freshLink(node, enrolment.user)
    if (!link) return
    await withChannel(link, async (channel) => {
      // What cannot be deleted must not keep the keys there.
      const timer = setTimeout(() => channel.close(), UNINSTALL_MS)
      await channel
        .request('uninstall', enrolledRoot(node.id, enrolment), 'keep')
        .finally(() => clearTimeout(timer))
      await this.logins.authorizedKeys.set(channel, enrolment.user, keysMark(node.id, enrolment), [])
    })
  }

  /** Whatever the account has answered before. Nothing if it refuses. */
  private freshLink(node: LabNode, user: string): Promise<Link | undefined> {
    this.logins.forgetRefusal(node, user)
    return this.logins.linkAs(node, user).catch((error: unknown) => {
      if (shutsOut(problemOf(error))) return undefined
      throw error
    })
  }

  private async prove(node: LabNode, enrolment: Enrolment, link: Link, channel: AgentChannel): Promise<void> {
    const root = enrolledRoot(node.id, enrolment)
    const roomy = withOverflow(link, () => this.logins.linkAs(node, enrolment.user))
    const executor = await AgentExecutor.attach(roomy, channel, { root, cards: [] }, IGNORE_EVENTS)
    try {
      // The first reading also chooses how tasks are contained.
      await executor.readAccount(Infinity)
      await runTestJob(executor, root)
    } catch (error) {
      const isNew = !node.enrolments?.some(({ member }) => member === enrolment.member)
      if (isNew) await channel.request('uninstall', root, 'keep').catch(() => {})
      throw error
    } finally {
      executor.close()
    }
  }
}
