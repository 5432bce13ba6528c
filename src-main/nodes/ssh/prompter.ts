import type { ParsedKey } from 'ssh2'
import { titleOf, type Endpoint, type Hop } from '../../model/login'
import { Refusal } from '../../model/notices'
import type { Answer, Ask, Question } from '../../model/onboarding'
import { Turns } from '../turns'
import { TRIES } from './handshake'
import type { Secrets } from './keychain'
import { parsePrivateKey } from './keys'

/** What the logins of machines that are added together share. It goes when the last of them is done. */
export class Batch {
  /** One login asks at a time, and keeps its turn until it knows whether the answer was right. */
  readonly turns = new Turns(1)
  readonly proven = new Map<string, Answer>()
  /** Unlocking is slow on purpose. */
  readonly unlocked = new Map<string, ParsedKey>()
  readonly failures = new Map<string, unknown>()
}

export interface Audience {
  ask: Ask | undefined
  batch: Batch
  /** Whether the admin may let a password serve other machines. */
  canShare: boolean
}

/** Anything else may be a one-time code, and is never given twice. */
export const asksForPassword = (prompt: string): boolean =>
  /^((ldap|unix|kerberos) )?password( for \S+)? ?:?$/i.test(prompt.trim().split('\n').at(-1) ?? '')

export const passwordName = (account: string): string => `password ${account}`
const passphraseName = (file: string): string => `passphrase ${file}`

/** Finds the answers for one login: among those that are kept, those that worked elsewhere, or from the admin. */
export class Prompter {
  /** It is waiting for a person, so no deadline runs. */
  isWaiting = false
  /** A key stayed locked because nobody could be asked. */
  lockedOut: Refusal | undefined
  private readonly given = new Map<string, Answer & { tries: string[]; isSent: boolean; sharedAs?: string }>()
  private readonly prompted = new Set<string>()
  private lastCode: { prompt: string; text: string; isSent: boolean } | undefined
  private isPasswordTaken = false
  private isOver = false
  private endTurn: (() => void) | undefined
  private readonly who: { host: string; user: string }
  private readonly passwordName: string

  constructor(
    to: Endpoint,
    account: string,
    private readonly secrets: Secrets,
    private readonly audience: Audience,
  ) {
    this.who = { host: titleOf(to), user: to.user }
    this.passwordName = passwordName(account)
  }

  get canAsk(): boolean {
    return this.audience.ask !== undefined
  }

  /** Whether starting a password login is worth it: a server counts one that is broken off as a failure. */
  get hasPassword(): boolean {
    const kept = this.secrets.get(this.passwordName)
    return this.canAsk || (kept !== undefined && !this.given.get(this.passwordName)?.isSent)
  }

  /** What the login took beyond a key. */
  get asks(): Hop['asks'] {
    if (this.prompted.size > 0) return 'code'
    if (this.given.has(this.passwordName)) return 'password'
    return [...this.given.values()].some(({ text }) => text !== '') ? 'passphrase' : undefined
  }

  /** What to tell of a server that has refused what was typed. */
  refusal(): Refusal | undefined {
    if (this.asks === 'code') return new Refusal('wrongCode', this.who)
    if (this.asks !== 'password') return undefined
    this.secrets.forget(this.passwordName)
    return new Refusal('wrongPassword', this.who)
  }

  async password(): Promise<string> {
    const { canShare } = this.audience
    const text = await this.secret(
      this.passwordName,
      canShare ? `shared ${this.who.user}` : undefined,
      (again) => {
        return { kind: 'password', ...this.who, again, canShare, canRemember: this.secrets.canRemember }
      },
    )
    if (text === undefined) throw this.refusal() ?? new Refusal('passwordNeeded', this.who)
    return text
  }

  /** An empty passphrase passes over the key, as it does in ssh. */
  async passphrase(file: string): Promise<string> {
    const name = passphraseName(file)
    const text = await this.secret(name, name, (again) => {
      return { kind: 'passphrase', file, again, canRemember: this.secrets.canRemember }
    })
    if (text === undefined) this.given.delete(name)
    if (!text && !this.canAsk) this.lockedOut ??= new Refusal('passphraseNeeded', { file })
    return text ?? ''
  }

  async unlock(file: string, text: string): Promise<ParsedKey | undefined> {
    const { unlocked, proven } = this.audience.batch
    for (;;) {
      const passphrase = await this.passphrase(file)
      const key = passphrase && (unlocked.get(text + passphrase) ?? parsePrivateKey(text, passphrase))
      if (key && typeof key === 'string') continue
      if (key) unlocked.set(text + passphrase, key)
      proven.set(passphraseName(file), this.given.get(passphraseName(file)) ?? { text: '' })
      if (!this.given.has(this.passwordName)) this.passTurn()
      return key || undefined
    }
  }

  async answer(prompt: string, echo: boolean, instructions = ''): Promise<string> {
    if (!echo && !this.isPasswordTaken && asksForPassword(prompt)) return this.password()
    const unsent = this.lastCode?.prompt === prompt && !this.lastCode.isSent ? this.lastCode : undefined
    if (!this.canAsk) throw new Refusal('codeNeeded', { host: this.who.host })
    const words = [instructions, prompt].filter(Boolean).join('\n').trim().slice(0, 2000)
    const again = this.prompted.has(prompt)
    const { text } =
      unsent ?? (await this.inTurn(() => this.ask({ kind: 'prompt', ...this.who, text: words, echo, again })))
    this.prompted.add(prompt)
    this.lastCode = { prompt, text, isSent: true }
    return text
  }

  /** The server has taken a step and wants another. If it says "Password" again, that is a second factor. */
  onPartialSuccess(): void {
    this.isPasswordTaken = this.given.has(this.passwordName)
  }

  /** The connection ended before the last answer could be sent, so a new one may have it. */
  restart(): void {
    for (const given of this.given.values()) given.isSent = false
    if (this.lastCode) this.lastCode.isSent = false
    this.isPasswordTaken = false
  }

  finish(hasWorked: boolean): void {
    for (const { sharedAs, ...answer } of hasWorked ? this.given.values() : [])
      if (sharedAs) this.audience.batch.proven.set(sharedAs, answer)
    this.isOver = true
    this.passTurn()
  }

  /** For a server that will want the same again. Returns whether the keychain has all of it. */
  keep(): boolean {
    // Next to a code, a password is of no use with nobody there.
    const kept = this.asks === 'code' ? [] : [...this.given].filter(([, { text }]) => text !== '')
    for (const [name, { text, remember }] of kept) this.secrets.keep(name, text, remember)
    return kept.length > 0 && kept.every(([name]) => this.secrets.isRemembered(name))
  }

  /** Being asked for the same secret again means that the last one was wrong. */
  private async secret(name: string, sharedAs: string | undefined, question: (again: boolean) => Question) {
    this.lastCode = undefined
    const before = this.given.get(name)
    const tries = before?.tries ?? []
    const untried = (answer: Answer | undefined) =>
      answer && !tries.includes(answer.text) ? answer : undefined
    const proven = () => untried(this.audience.batch.proven.get(sharedAs ?? ''))
    if (before && !before.isSent) {
      before.isSent = true
      return before.text
    }
    if (tries.length >= TRIES) return undefined

    const kept = this.secrets.get(name)
    let answer = untried(kept === undefined ? undefined : { text: kept }) ?? proven()
    if (!answer && !this.canAsk) return undefined
    answer ??= await this.inTurn(async () => {
      const found = proven()
      if (found) this.passTurn()
      return found ?? this.ask(question(tries.length > 0))
    })
    const isShared = answer.share === true || sharedAs === name
    this.given.set(name, {
      ...answer,
      tries: [...tries, answer.text],
      isSent: true,
      sharedAs: isShared ? sharedAs : undefined,
    })
    return answer.text
  }

  private async inTurn(work: () => Promise<Answer>): Promise<Answer> {
    this.isWaiting = true
    try {
      this.endTurn ??= await this.audience.batch.turns.take()
      if (this.isOver) throw new Refusal('declined', {})
      return await work()
    } finally {
      this.isWaiting = false
      if (this.isOver) this.passTurn()
    }
  }

  private async ask(question: Question): Promise<Answer> {
    const answer = await this.audience.ask?.(question)
    if (!answer) throw new Refusal('declined', {})
    return answer
  }

  private passTurn(): void {
    this.endTurn?.()
    this.endTurn = undefined
  }
}
