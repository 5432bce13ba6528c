import { execFile } from 'node:child_process'
import ssh2, { type BaseAgent, type ParsedKey } from 'ssh2'
import { publicHalf } from './keys'

const WINDOWS_PIPE = String.raw`\\.\pipe\openssh-ssh-agent`
const DEADLINE_MS = 10_000

/** `configured` is IdentityAgent. Windows' own agent sets no variable, and is tried even where another one has. */
export function agentAddresses(
  configured: string | undefined,
  env = process.env,
  platform = process.platform,
): string[] {
  if (configured) return configured === 'none' ? [] : [configured]
  const usual = [env.SSH_AUTH_SOCK, platform === 'win32' && WINDOWS_PIPE]
  return [...new Set(usual.filter((address): address is string => Boolean(address)))]
}

/** One key of an agent. ssh2 would offer them all, and overlook a server that takes one and asks for more. */
export class AgentKey extends ssh2.BaseAgent<ParsedKey> {
  /** A key signs only once the server has said that it would take it. */
  hasSigned = false

  constructor(
    private readonly agent: BaseAgent,
    private readonly key: ParsedKey,
  ) {
    super()
  }

  get publicKey(): string {
    return publicHalf(this.key)
  }

  override getIdentities(done: (error: undefined, keys: ParsedKey[]) => void): void {
    this.hasSigned = false
    done(undefined, [this.key])
  }

  override sign(key: ParsedKey, data: Buffer, options: object, done?: ssh2.SignCallback): void {
    this.agent.sign(key, data, options, (error, signature) => {
      this.hasSigned = !error
      try {
        done?.(error, signature)
      } catch {
        // The connection closed while the agent waited for its owner's consent.
      }
    })
  }
}

/** An agent that is missing or stuck only holds no keys. */
function keysAt(address: string): Promise<AgentKey[]> {
  const agent = ssh2.createAgent(address)
  return new Promise((resolve) => {
    setTimeout(() => resolve([]), DEADLINE_MS).unref()
    agent.getIdentities((_error, keys) =>
      resolve(((keys ?? []) as ParsedKey[]).map((key) => new AgentKey(agent, key))),
    )
  })
}

export async function agentKeys(configured: string | undefined): Promise<AgentKey[]> {
  return (await Promise.all(agentAddresses(configured).map(keysAt))).flat()
}

/** ssh2 does not even list certificates and security keys. */
export function agentHoldsForeignKeys(configured: string | undefined): Promise<boolean> {
  const [address] = agentAddresses(configured)
  if (!address) return Promise.resolve(false)
  const options = { env: { ...process.env, SSH_AUTH_SOCK: address }, timeout: DEADLINE_MS, windowsHide: true }
  return new Promise((resolve) => {
    execFile('ssh-add', ['-L'], options, (_error, list) => resolve(/^(sk-|\S+-cert-v01@)/m.test(list)))
  })
}
