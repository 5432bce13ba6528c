import type { Alert } from '../../model/alerts'
import type { Cancel } from '../../model/clock'
import { NEEDS_THE_ADMIN } from '../../model/node-notices'
import type { Notice, NoticeCode } from '../../model/notices'
import type { Context } from '../context'
import type { Lab } from '../lab'
import type { LiveNode } from '../nodes/live-node'

/** Time is counted in looks, so that a sleeping or stopped controller neither raises nor clears anything. */
const LOOK_MS = 5000
const LOOKS = { unreachable: 12, unhealthy: 3, needsAdmin: 1, cleared: 60 }
const ASLEEP_MS = 30_000
/** These are somebody's choice, or say nothing yet. */
const NO_TROUBLE: NoticeCode[] = ['connecting', 'declaredLost', 'draining', 'takenBack', 'workingHours']
/** One outage goes through many errors, which are all this one cause. */
const UNREACHABLE = 'unreachable'
/** Stands in for a node's id where the trouble is the whole lab's. */
const LAB = ''

interface Trouble {
  seen: number
  /** Looks in a row without it. */
  missed: number
  isReported: boolean
}

function causeOf(node: LiveNode, { code }: Notice): string {
  if (NEEDS_THE_ADMIN.includes(code)) return code
  return !node.executor || code === 'notAnswering' ? UNREACHABLE : code
}

function looksFor(cause: string): number {
  if (cause === UNREACHABLE) return LOOKS.unreachable
  return NEEDS_THE_ADMIN.includes(cause) ? LOOKS.needsAdmin : LOOKS.unhealthy
}

/** A node that was drained for maintenance is expected to go away. */
const isExpectedUp = ({ record }: LiveNode): boolean => !record.lost && !record.draining

/** Reports each cause on each node once, and again only after it has stayed away for a while. */
export class NodeTroubles {
  private readonly troubles = new Map<string, Map<string, Trouble>>()
  private saved = ''
  private cancel: Cancel = () => {}

  constructor(
    private readonly context: Pick<Context, 'store' | 'clock'>,
    private readonly lab: Lab,
    private readonly report: (alerts: Alert[]) => void,
  ) {}

  open(): void {
    const stored = this.context.store.document('alertTroubles') ?? {}
    this.saved = JSON.stringify(stored)
    for (const [id, causes] of Object.entries(stored))
      for (const cause of causes) this.on(id).set(cause, { seen: 0, missed: 0, isReported: true })
    this.lookLater()
  }

  close(): void {
    this.cancel()
  }

  private lookLater(): void {
    const { clock } = this.context
    const setAt = clock.now()
    this.cancel = clock.after(LOOK_MS, () => {
      // The network needs a moment after each waking, and those moments must not add up.
      if (clock.now() - setAt > ASLEEP_MS)
        for (const causes of this.troubles.values()) for (const trouble of causes.values()) trouble.seen = 0
      this.lookLater()
      this.look()
    })
  }

  private look(): void {
    const { fleet } = this.lab
    for (const id of this.troubles.keys()) if (id !== LAB && !fleet.byId(id)) this.troubles.delete(id)
    const nodes = fleet.sorted()
    const causes = new Map(nodes.map((node) => [node, this.causesOn(node)]))
    const remote = nodes.filter((node) => node.record.ssh && isExpectedUp(node))
    const silent = remote.filter((node) => causes.get(node)?.has(UNREACHABLE))
    const isCutOff = silent.length > 1 && remote.every((node) => !node.executor || silent.includes(node))

    const alerts = new Map<string, Extract<Alert, { nodes: string[] }>>()
    if (this.observe(LAB, isCutOff ? [UNREACHABLE] : [], true).length > 0)
      alerts.set(LAB, { kind: 'labUnreachable', nodes: silent.map(({ record }) => record.name) })
    for (const [node, present] of causes) {
      const { id, name } = node.record
      if (isCutOff && silent.includes(node)) {
        // It is judged afresh once the others are back.
        present.delete(UNREACHABLE)
        Object.assign(this.on(id).get(UNREACHABLE) ?? {}, { seen: 0 })
      }
      const due = this.observe(id, [...present.keys()], node.executor !== undefined)
      for (const [key, cause] of present) {
        if (!due.includes(key)) continue
        const isUnreachable = key === UNREACHABLE || !node.executor
        if (!alerts.has(key)) alerts.set(key, { kind: 'nodeTrouble', nodes: [], isUnreachable, cause })
        alerts.get(key)?.nodes.push(name)
      }
    }
    this.save()
    this.report([...alerts.values()])
  }

  private causesOn(node: LiveNode): Map<string, Notice> {
    const problems = node.problems.filter(({ code }) => !NO_TROUBLE.includes(code))
    const causes = new Map(problems.map((problem) => [causeOf(node, problem), problem]))
    if (!isExpectedUp(node)) causes.delete(UNREACHABLE)
    return causes
  }

  /** Returns the causes that are now due. Only a node that answers can show that one has gone. */
  private observe(id: string, present: string[], canClear: boolean): string[] {
    const troubles = this.on(id)
    for (const [cause, trouble] of troubles) {
      if (present.includes(cause) || !canClear) trouble.missed = 0
      else if (++trouble.missed >= LOOKS.cleared) troubles.delete(cause)
    }
    return present.filter((cause) => {
      const trouble = troubles.get(cause) ?? { seen: 0, missed: 0, isReported: false }
      troubles.set(cause, trouble)
      if (trouble.isReported || ++trouble.seen < looksFor(cause)) return false
      return (trouble.isReported = true)
    })
  }

  private on(id: string): Map<string, Trouble> {
    const troubles = this.troubles.get(id) ?? new Map<string, Trouble>()
    this.troubles.set(id, troubles)
    return troubles
  }

  private save(): void {
    const reported: Record<string, string[]> = {}
    for (const [id, troubles] of this.troubles)
      for (const [cause, { isReported }] of troubles) if (isReported) (reported[id] ??= []).push(cause)
    if (JSON.stringify(reported) === this.saved) return
    this.saved = JSON.stringify(reported)
    this.context.store.saveDocument('alertTroubles', reported)
  }
}
