import type { Member } from '../../model/members'
import { DEFAULT_FOLDER } from '../../model/node'
import { Refusal } from '../../model/notices'
import type { Lab } from '../lab'
import type { LiveNode } from '../nodes/live-node'

/** For each member and node. fail2ban's default is to ban at five in this time. */
const FAILURES = { most: 3, withinMs: 600_000 }

function folderOn({ record: { settings } }: LiveNode, given: string | undefined): string {
  return given ?? (/^~(\/|$)/.test(settings.folder) ? settings.folder : DEFAULT_FOLDER)
}

/** Enrols members where they have put their lines. */
export class Checks {
  private readonly underWay = new Set<string>()
  private readonly failedAt = new Map<string, number[]>()

  constructor(private readonly lab: Lab) {}

  /** Resolves to whether the enrolment is new. */
  async enrol(node: LiveNode, member: Member, user: string, folder: string | undefined): Promise<boolean> {
    const key = `${node.record.id} ${member.id}`
    if (!node.record.ssh) throw new Refusal('takesNoEnrolments', { node: node.record.name })
    await node.connected()
    this.checkFree(node, member, user)
    const before = node.accounts.enrolledAs(member.id)
    if (before?.executor) return false
    if (this.underWay.has(key)) throw new Refusal('enrolmentChanging', { node: node.record.name })
    const earlier = this.recentFailures(key, node)

    const { connector, clock } = this.lab.context
    this.underWay.add(key)
    this.failedAt.set(key, [...earlier, clock.now()])
    // An agent that attaches takes the account's events from any other.
    before?.disconnect(before.trouble)
    try {
      const wish = { member: member.id, user, folder: before?.enrolment.folder ?? folderOn(node, folder) }
      const enrolment = await connector.accounts.enrol(node.record, wish)
      // Anything may have been removed meanwhile. An enrolment whose member has gone is withdrawn in turn.
      if (this.lab.fleet.byId(node.record.id) !== node)
        throw new Refusal('unknownNode', { name: node.record.name })
      this.checkFree(node, member, user)
      node.accounts.save(member.id, enrolment)
      this.failedAt.set(key, earlier)
    } catch (error) {
      if (before && !before.isRefused) void before.renew()
      throw error
    } finally {
      this.underWay.delete(key)
    }
    await node.accounts.enrolledAs(member.id)?.renew()
    return !before
  }

  private checkFree({ record, accounts }: LiveNode, member: Member, user: string): void {
    const [own, node] = [accounts.enrolledAs(member.id), record.name]
    if (own?.enrolment.isLeaving) throw new Refusal('enrolmentChanging', { node })
    if (own && own.user !== user) throw new Refusal('enrolledAsAnother', { account: own.user, node })
    if (accounts.all.some((other) => other !== own && other.user === user))
      throw new Refusal('accountNotOwn', { account: user, node })
  }

  private recentFailures(key: string, { record }: LiveNode): number[] {
    const since = this.lab.context.clock.now() - FAILURES.withinMs
    const times = (this.failedAt.get(key) ?? []).filter((at) => at > since)
    if (times.length < FAILURES.most) return times
    const seconds = Math.ceil((Math.min(...times) - since) / 1000)
    throw new Refusal('tooManyChecks', { node: record.name, seconds })
  }
}
