import type { AlertsView } from '../../contract/alerts'
import type { ValidInput } from '../../contract/inputs'
import { isChosen, type Alert, type AlertSettings } from '../../model/alerts'
import type { Job } from '../../model/job'
import { notice } from '../../model/notices'
import type { Audit } from '../audit'
import type { Context } from '../context'
import type { Lab } from '../lab'
import { EndedJobs } from './ended-jobs'
import { NodeTroubles } from './node-troubles'
import { postOf } from './posts'
import { checkedUrl, Webhook } from './webhook'

const DEFAULTS: AlertSettings = {
  desktop: { jobs: 'all', othersJobs: false, nodes: true },
  webhook: { jobs: 'all', nodes: true },
  url: null,
}

/** A key may be present and undefined, where a call does not pass through JSON. */
const changed = <T extends object>(before: T, change: Partial<T> = {}): T => ({
  ...before,
  ...Object.fromEntries(Object.entries(change).filter(([, value]) => value !== undefined)),
})

/** Tells listeners and the webhook of ended jobs and node trouble. */
export class Alerts {
  private readonly listeners = new Set<(alert: Alert) => void>()
  private readonly jobs: EndedJobs
  private readonly nodes: NodeTroubles
  private readonly webhook: Webhook
  private settings: AlertSettings

  constructor(
    private readonly context: Pick<Context, 'store' | 'clock' | 'random' | 'changes' | 'post'>,
    lab: Lab,
  ) {
    this.settings = context.store.document('alertSettings') ?? DEFAULTS
    this.webhook = new Webhook(context)
    this.nodes = new NodeTroubles(context, lab, (alerts) => this.raise(alerts))
    this.jobs = new EndedJobs(context.clock, lab, (alerts) => {
      if (this.settings.url) this.saveTallies()
      this.raise(alerts)
    })
  }

  open(): void {
    this.jobs.restore(this.context.store.document('alertTallies') ?? [])
    this.nodes.open()
    this.webhook.open(this.settings.url)
  }

  close(): void {
    this.listeners.clear()
    for (const part of [this.jobs, this.nodes, this.webhook]) part.close()
  }

  listen(listener: (alert: Alert) => void): () => void {
    this.listeners.add(listener)
    return () => this.listeners.delete(listener)
  }

  /** With a webhook, the tally shares a commit with the job's end, so a crash loses both or neither. */
  onJobEnded(job: Job): void {
    this.jobs.add(job)
    if (this.settings.url) this.saveTallies()
  }

  view(): AlertsView {
    const { desktop, webhook, url } = this.settings
    const { last, posts, dropped } = this.webhook.outbox
    return { desktop, webhook, host: url && new URL(url).host, last, waiting: posts.length, dropped }
  }

  update({ desktop, webhook, url: typed }: ValidInput<'alerts.update'>, audit: Audit): void {
    const before = this.settings
    const url = typed === undefined ? before.url : typed === null ? null : checkedUrl(typed)
    this.settings = {
      desktop: changed(before.desktop, desktop),
      webhook: changed(before.webhook, webhook),
      url,
    }
    this.context.store.saveDocument('alertSettings', this.settings)
    this.context.changes.note('settings')
    if (url === before.url) return
    this.saveTallies()
    this.webhook.moveTo(url)
    audit(notice(url ? 'webhookSet' : 'webhookRemoved', {}))
  }

  test(): Promise<void> {
    return this.webhook.test(postOf(null, this.context.clock.now(), this.context.random))
  }

  private saveTallies(): void {
    this.context.store.saveDocument('alertTallies', this.settings.url ? this.jobs.tallies : [])
  }

  private raise(alerts: Alert[]): void {
    const { store, clock, random } = this.context
    const { url, webhook } = this.settings
    for (const alert of alerts) {
      if (url && isChosen(alert, webhook)) this.webhook.add(postOf(alert, clock.now(), random))
      // No alert describes anything that a crash could still take back.
      store.committed().then(
        () => this.listeners.forEach((listener) => listener(alert)),
        () => {},
      )
    }
  }
}
