import type { Enrolment } from '../../model/enrolment'
import type { AccountReading } from '../../model/reading'
import type { Context } from '../context'
import { OwnAccount, type Account } from './account'
import { LiveAccount } from './live-account'
import type { LiveNode } from './live-node'
import type { TaskKeeper } from './polling'

/** How long a node's reading waits for its members' accounts. */
const READING_WAIT_MS = 1000

/** A node's accounts: its own, and one for each enrolment in its record. */
export class Accounts {
  readonly own: Account
  /** As of the last connection. */
  holdsController: boolean | undefined
  private readonly byMember = new Map<string, LiveAccount>()
  private isOpen = false

  constructor(
    private readonly node: LiveNode,
    private readonly context: Context,
    private readonly tasks: TaskKeeper,
  ) {
    this.own = new OwnAccount(node)
    this.followRecord()
  }

  get enrolled(): LiveAccount[] {
    return [...this.byMember.values()]
  }

  get all(): Account[] {
    return [this.own, ...this.byMember.values()]
  }

  /** Until then, an earlier controller may still be acting in one. */
  get areTried(): boolean {
    return this.enrolled.every(({ isTried }) => isTried)
  }

  /** Members who are not enrolled may use the node's own account. */
  get isShared(): boolean {
    return this.node.record.sharedAccount === true && !this.holdsController
  }

  enrolledAs(member: string): LiveAccount | undefined {
    return this.byMember.get(member)
  }

  /** The one that an attempt names. */
  of(member: string | null): Account | undefined {
    return member === null ? this.own : this.byMember.get(member)
  }

  /** The one in which this author's next task would start. */
  for(author: string | undefined): Account | undefined {
    if (author === undefined) return this.own
    const account = this.byMember.get(author)
    if (account && !account.enrolment.isLeaving) return account
    return this.isShared ? this.own : undefined
  }

  /** Replaces the member's enrolment, or drops it. */
  save(member: string, enrolment: Enrolment | undefined): void {
    const { record } = this.node
    const others = (record.enrolments ?? []).filter((each) => each.member !== member)
    this.node.save({ ...record, enrolments: enrolment ? [...others, enrolment] : others })
    this.context.changes.note('members')
    this.context.changes.note('jobs')
  }

  followRecord(): void {
    const { enrolments = [] } = this.node.record
    for (const [member, account] of this.byMember) {
      if (enrolments.some((each) => each.member === member)) continue
      account.close()
      this.byMember.delete(member)
    }
    for (const enrolment of enrolments) {
      const known = this.byMember.get(enrolment.member)
      const account = known ?? new LiveAccount(this.node, enrolment, this.context, this.tasks)
      account.enrolment = enrolment
      this.byMember.set(enrolment.member, account)
      if (!known && this.isOpen) account.open()
    }
  }

  /** Call once the node's own account has been fenced. */
  open(holdsController: boolean): void {
    this.holdsController = holdsController
    this.isOpen = true
    for (const account of this.byMember.values()) account.open()
  }

  close(): void {
    this.isOpen = false
    for (const account of this.byMember.values()) account.close()
  }

  /** Polls them, and gives what each has last said of its tasks. */
  async read(): Promise<AccountReading[]> {
    const polls = this.enrolled.flatMap((account) => account.poll() ?? [])
    if (polls.length > 0)
      await new Promise<void>((resolve) => {
        const cancel = this.context.clock.after(READING_WAIT_MS, resolve)
        void Promise.all(polls).then(cancel).then(resolve)
      })
    return this.enrolled.flatMap(({ reading }) => reading ?? [])
  }
}
