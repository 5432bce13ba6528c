import type { AnyAuthMethod, Prompt } from 'ssh2'
import type { Login } from '../../model/login'
import { TRIES } from './handshake'
import type { Credential, KeyRing } from './key-ring'
import type { Prompter } from './prompter'

export interface Means {
  keys: Pick<KeyRing, 'ready' | 'locked'>
  prompter: Prompter
  /** Asked before anything is typed, so that no password is tried by both. */
  prefersSystem(offered: string[]): Promise<boolean>
}

type Method = Exclude<AnyAuthMethod, { type: 'keyboard-interactive' }> | { type: 'keyboard-interactive' }

/** Chooses what to try next on one connection, in the order of ssh: keys, locked keys, prompts, a password. */
export class Authentication {
  /** The key that the server took. */
  login: Login = { kind: 'none' }
  offered: string[] = []
  /** The server wants more than one thing. */
  hasSeveralSteps = false
  private readonly ready: Credential[]
  private readonly locked: KeyRing['locked']
  private current: Credential | undefined
  private rounds = 0
  private prompts: 'untried' | 'silent' | 'asked' = 'untried'

  constructor(
    private readonly username: string,
    private readonly means: Means,
  ) {
    this.ready = [...means.keys.ready]
    this.locked = [...means.keys.locked]
  }

  get takesPassword(): boolean {
    return (
      this.offered.includes('password') ||
      (this.offered.includes('keyboard-interactive') && this.prompts !== 'silent')
    )
  }

  /** The last thing tried was accepted. */
  onSuccess(): void {
    this.login = this.current?.login ?? this.login
    this.current = undefined
  }

  async next(offered: string[] | null, isPartial: boolean): Promise<Method | 'system' | 'refused'> {
    const { username, means, current } = this
    if (offered === null) return { type: 'none', username }
    // After an agent's key, ssh2 passes on the server's previous reply. Another "none" fetches the present one.
    const hasAgentSigned = current !== undefined && 'agent' in current && current.agent.hasSigned
    if (hasAgentSigned || (isPartial && !(current && 'agent' in current))) {
      this.onSuccess()
      this.hasSeveralSteps = true
      this.rounds = 0
      this.prompts = 'untried'
      means.prompter.onPartialSuccess()
    }
    if (hasAgentSigned) return { type: 'none', username }
    this.offered = offered

    const takesKeys = offered.includes('publickey')
    this.current = takesKeys ? this.ready.shift() : undefined
    const isUntouched = !this.hasSeveralSteps && this.rounds === 0 && !means.prompter.asks
    if (!this.current && isUntouched && (await means.prefersSystem(offered))) return 'system'
    if (takesKeys) this.current ??= await this.unlockNext()
    if (!this.current) return this.typed()
    return 'key' in this.current
      ? { type: 'publickey', username, key: this.current.key }
      : { type: 'agent', username, agent: this.current.agent }
  }

  async answers(instructions: string, prompts: Prompt[]): Promise<string[]> {
    if (this.prompts !== 'asked') this.rounds++
    this.prompts = 'asked'
    const answers = []
    for (const { prompt, echo = false } of prompts)
      answers.push(await this.means.prompter.answer(prompt, echo, instructions))
    return answers
  }

  private async unlockNext(): Promise<Credential | undefined> {
    for (let next; (next = this.locked.shift());) {
      const key = await this.means.prompter.unlock(next.file, next.text)
      if (key) return { key, login: { kind: 'keyFile', file: next.file } }
    }
    return undefined
  }

  /** Many servers offer prompts and have none. Where they do, a password goes only that way. */
  private async typed(): Promise<Method | 'refused'> {
    const { username, offered, means } = this
    // A second step may need no typing, as when it is approved on a phone.
    const isWorthIt = means.prompter.hasPassword || (this.hasSeveralSteps && this.prompts === 'untried')
    if (!isWorthIt || this.rounds >= TRIES) return 'refused'
    if (offered.includes('keyboard-interactive') && this.prompts !== 'silent') {
      this.prompts = 'silent'
      return { type: 'keyboard-interactive' }
    }
    if (!offered.includes('password')) return 'refused'
    this.rounds++
    return { type: 'password', username, password: await means.prompter.password() }
  }
}
