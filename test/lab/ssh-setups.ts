import { appendFileSync, mkdtempSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'

export const hostBlock = (alias, machine, ...lines) =>
  [`Host ${alias}`, ...lines, 'HostName 127.0.0.1', `Port ${machine.port}`, 'User lab', ''].join('\n')

export const configure = (lab, ...blocks) =>
  writeFileSync(join(lab.home, '.ssh', 'config'), blocks.join('\n'))

export function know(lab, ...machines) {
  for (const { port, hostKey } of machines)
    appendFileSync(join(lab.home, '.ssh', 'known_hosts'), `[127.0.0.1]:${port} ${hostKey}`)
}

/** Options for a machine that asks through PAM: for the password, and with `code` for one that works once. */
export function withPam(lab, { password = true, code = false, sshd = [] } = {}) {
  const folder = mkdtempSync(join(lab.folder, 'pam'))
  // pam_stress is the stock module that has a prompt of its own.
  const check = `#!/bin/sh\ncode=$(tr -d '\\0'); echo "$code" >>/home/lab/codes; rm "/home/lab/code-$code"\n`
  writeFileSync(join(folder, 'check'), check, { mode: 0o755 })
  const lines = [
    ...(password ? ['auth requisite pam_unix.so nodelay'] : []),
    ...(code
      ? ['auth required pam_stress.so', 'auth requisite pam_exec.so expose_authtok quiet /etc/pam.d/check']
      : []),
    ...['auth', 'account', 'session'].map((kind) => `${kind} required pam_permit.so`),
  ]
  writeFileSync(join(folder, 'sshd'), `${lines.join('\n')}\n`)
  return {
    atBoot: `mount --bind ${folder} /etc/pam.d`,
    sshd: ['UsePAM yes', 'PasswordAuthentication no', ...sshd],
  }
}
