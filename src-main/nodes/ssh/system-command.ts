// The arguments that the system's ssh is run with, and the meaning of what it says.
import { execFile } from 'node:child_process'
import { devNull } from 'node:os'
import { join } from 'node:path'
import { titleOf, type Endpoint, type SystemSsh } from '../../model/login'
import { Refusal } from '../../model/notices'
import { lastLine } from '../agent/channel'
import { configArguments, quoted } from './config-files'
import { HANDSHAKE_SECONDS, KEEPALIVE_SECONDS, KEEPALIVES_MISSED } from './handshake'
import { faultIn } from './network-faults'
import { commandLine } from './proxy-command'

/** The server's name in the known_hosts file that Labyard writes for one connection. */
export const KEY_ALIAS = 'labyard-node'

export const knownHostsIn = (folder: string): string => join(folder, 'known_hosts')
export const literal = (value: string): string => value.replaceAll('%', '%%')
export const asOptions = (options: string[]): string[] => options.flatMap((option) => ['-o', option])

/** ssh keeps the first value that it is given, so these win over the configuration. */
export async function sshArguments(
  to: Endpoint,
  system: SystemSsh,
  folder: string,
  relay?: string,
): Promise<string[]> {
  const proxy = relay ?? (to.proxyCommand && commandLine(to.proxyCommand, to))
  return [
    ...(await configArguments(system.sshConfig, folder)),
    ...['-T', '-a', '-x', '-e', 'none', '-l', to.user, '-p', String(to.port)],
    ...asOptions([
      `HostName=${quoted(literal(to.host))}`,
      `ProxyCommand=${proxy ? literal(proxy) : 'none'}`,
      ...(relay ? ['ProxyUseFdpass=no'] : []),
      `HostKeyAlias=${KEY_ALIAS}`,
      `UserKnownHostsFile=${quoted(literal(knownHostsIn(folder)))}`,
      `GlobalKnownHostsFile=${quoted(join(folder, 'none'))}`,
      ...['CheckHostIP=no', 'VerifyHostKeyDNS=no', 'UpdateHostKeys=no', 'HashKnownHosts=no'],
      ...['NoHostAuthenticationForLocalhost=no', ...system.overrides],
      ...['ClearAllForwardings=yes', 'RemoteCommand=none', 'ControlPersist=no', 'AddKeysToAgent=no'],
      ...['LogLevel=INFO', `ConnectTimeout=${HANDSHAKE_SECONDS}`, 'ConnectionAttempts=1'],
      `ServerAliveInterval=${to.keepaliveSeconds ?? KEEPALIVE_SECONDS}`,
      `ServerAliveCountMax=${KEEPALIVES_MISSED}`,
      // Naming them keeps ssh from looking for the usual ones in the account's home.
      ...system.keyFiles.map((file) => `IdentityFile=${quoted(literal(file))}`),
    ]),
  ]
}

/** Labyard does not go through such a connection: its host key cannot be pinned, and it ends with its owner's session. */
export function hasMaster(controlPath: string | undefined): Promise<boolean> {
  if (!controlPath) return Promise.resolve(false)
  const args = ['-F', devNull, '-S', literal(controlPath), '-O', 'check', KEY_ALIAS]
  return new Promise((resolve) => {
    execFile('ssh', args, { timeout: HANDSHAKE_SECONDS * 1000, windowsHide: true }, (error) =>
      resolve(!error),
    )
  })
}

export const isDenial = (complaint: string): boolean =>
  /permission denied \(|too many authentication failures/i.test(complaint)

export function sshRefusal(complaint: string, to: Endpoint): Refusal {
  const host = titleOf(to)
  if (/^spawn ssh ENOENT|\bssh: (command )?not found/.test(complaint))
    return new Refusal('sshMissing', { host })
  if (complaint.includes('Host key verification failed')) {
    const [, fingerprint] = /sent by the remote host is\s+(SHA256:[\w+/]+)/.exec(complaint) ?? []
    if (fingerprint) return new Refusal('hostKeyChanged', { host, fingerprint })
    if (!complaint.includes(KEY_ALIAS))
      return new Refusal('proxyRefused', { host, detail: lastLine(complaint) })
    return new Refusal('hostKeyChanged', { host, fingerprint: 'a key of another type' })
  }
  if (isDenial(complaint)) {
    const [, file, detail] = /Load key "(.+)": (?!incorrect passphrase)(.+)/.exec(complaint) ?? []
    const takesPassword = /permission denied \(.*password/i.test(complaint)
    return file && detail
      ? new Refusal('keyNotLoaded', { file, detail })
      : new Refusal(takesPassword ? 'passwordNeeded' : 'loginRefused', { host, user: to.user })
  }
  const detail = lastLine(complaint) || 'it gave no reason'
  return faultIn(detail, to) ?? new Refusal('sshFailed', { host, detail }, 'target')
}
