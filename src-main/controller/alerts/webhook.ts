import type { Outbox, Post } from '../../model/alerts'
import type { Cancel } from '../../model/clock'
import { notice, Refusal, type Notice } from '../../model/notices'
import type { Context } from '../context'

type Answer = { status: number; retryAfterSeconds: number } | { errorCode: string }

/** Sends one request and follows no redirect. It never rejects, and ends soon after `signal` does. */
export type HttpPost = (url: string, post: Pick<Post, 'id' | 'body'>, signal: AbortSignal) => Promise<Answer>

const DEADLINE_MS = 10_000
/** Slack takes one post a second. */
const PAUSE_MS = 1000
const RETRY_MS = { first: 5000, longest: 300_000 }
/** A little over an hour's worth. */
const MOST_TRIES = 20
const MOST_WAITING = 200

interface Try {
  problem: Notice | null
  /** The least wait before another try. Absent if none could help. */
  retryMs?: number
}

function judged(answer: Answer): Try {
  if ('errorCode' in answer)
    return { problem: notice('webhookUnreachable', { code: answer.errorCode }), retryMs: 0 }
  const { status, retryAfterSeconds } = answer
  if (status >= 200 && status < 300) return { problem: null }
  if (status >= 300 && status < 400) return { problem: notice('webhookRedirected', { status }) }
  const mayPass = status === 408 || status === 429 || status >= 500
  return {
    problem: notice('webhookRefused', { status }),
    ...(mayPass && { retryMs: retryAfterSeconds * 1000 }),
  }
}

export function checkedUrl(text: string): string {
  const trimmed = text.trim()
  if (!/^https?:\/\/\S+$/i.test(trimmed) || !URL.canParse(trimmed))
    throw new Refusal('badWebhookUrl', {}, 'url')
  return new URL(trimmed).href
}

/** Delivers posts one at a time and in order. Each stays in the store until it is taken or given up. */
export class Webhook {
  outbox: Outbox
  private url: string | null = null
  /** Ends with the URL, so that a late answer from the last one changes nothing. */
  private tenure = new AbortController()
  private isSending = false
  private cancelWait: Cancel | undefined

  constructor(private readonly context: Pick<Context, 'store' | 'clock' | 'changes' | 'post'>) {
    this.outbox = context.store.document('alertOutbox') ?? { posts: [], last: null, dropped: 0 }
  }

  open(url: string | null): void {
    this.url = url
    this.tenure = new AbortController()
    this.isSending = false
    this.sendNow()
  }

  close(): void {
    this.url = null
    this.tenure.abort()
    this.cancelWait?.()
  }

  /** What was waiting goes to the new URL, since the old one may have been a slip. */
  moveTo(url: string | null): void {
    this.close()
    const posts = url ? this.outbox.posts.map((post) => ({ ...post, tries: 0 })) : []
    this.outbox = { posts, last: null, dropped: 0 }
    this.save()
    this.open(url)
  }

  add(post: Post): void {
    const { outbox } = this
    // The very first may be on its way.
    if (outbox.posts.push(post) > MOST_WAITING) outbox.dropped += outbox.posts.splice(1, 1).length
    this.save()
    if (!this.cancelWait) this.sendNow()
  }

  /** Goes ahead of what waits, and is tried once. */
  async test(post: Post): Promise<void> {
    if (!this.url) throw new Refusal('noWebhook', {})
    const { signal } = this.tenure
    const { problem } = await this.tryOnce(this.url, post, signal)
    if (!signal.aborted) this.note(problem)
    if (problem) throw Refusal.of(problem)
    this.sendNow()
  }

  private sendNow(): void {
    this.cancelWait?.()
    this.cancelWait = undefined
    const [post] = this.outbox.posts
    if (!post || !this.url || this.isSending) return
    this.isSending = true
    // Only a failed store rejects, and that stops the controller.
    this.send(this.url, post, this.tenure.signal).catch(() => {})
  }

  private async send(url: string, post: Post, signal: AbortSignal): Promise<void> {
    // Committed first, so that a repeat after a crash has the same id.
    await this.context.store.committed()
    if (signal.aborted) return
    const { problem, retryMs } = await this.tryOnce(url, post, signal)
    if (signal.aborted) return

    let waitMs = PAUSE_MS
    if (retryMs !== undefined && ++post.tries < MOST_TRIES) {
      waitMs = Math.min(RETRY_MS.longest, Math.max(retryMs, RETRY_MS.first * 2 ** (post.tries - 1)))
    } else {
      this.outbox.posts.shift()
      if (problem) this.outbox.dropped++
    }
    this.note(problem)
    this.isSending = false
    this.cancelWait = this.context.clock.after(waitMs, () => this.sendNow())
  }

  private async tryOnce(url: string, post: Post, tenure: AbortSignal): Promise<Try> {
    const abort = new AbortController()
    const end = () => abort.abort()
    const cancelDeadline = this.context.clock.after(DEADLINE_MS, end)
    tenure.addEventListener('abort', end)
    const answer = await this.context.post(url, post, abort.signal)
    tenure.removeEventListener('abort', end)
    cancelDeadline()
    if ('status' in answer || !abort.signal.aborted) return judged(answer)
    return { problem: notice('webhookSilent', { seconds: DEADLINE_MS / 1000 }), retryMs: 0 }
  }

  private note(problem: Notice | null): void {
    this.outbox.last = { at: this.context.clock.now(), problem }
    this.save()
  }

  private save(): void {
    this.context.store.saveDocument('alertOutbox', this.outbox)
    this.context.changes.note('settings')
  }
}
