import { existsSync } from 'node:fs'
import { outputOf, run, SetupError } from './run.js'

const APP_PACKAGES = ['libgtk-3-0', 'libnss3', 'libasound2', 'libgbm1', 'libxss1']
const TEST_PACKAGES = [
  ...['xvfb', 'xauth', 'fonts-noto-core', 'fonts-noto-cjk'],
  ...['openssh-server', 'openssh-client', 'busybox', 'stress-ng', 'perl', 'procps', 'shellcheck'],
  ...['fish', 'tcsh', 'zsh', 'mawk', 'gawk', 'dropbear-bin', 'locales', 'cron'],
]
const VM_PACKAGES = [
  ...['qemu-system-x86', 'qemu-utils', 'openssh-client'],
  ...['mmdebstrap', 'debian-archive-keyring', 'uidmap', 'fakeroot', 'e2fsprogs'],
]

// Debian 13 and Ubuntu 24.04 renamed some libraries for 64-bit time.
const renamed = (name) => `${name}t64`

function missingPackages(wanted) {
  const listing = outputOf('dpkg-query', ['-W', '-f', '${db:Status-Status} ${Package}\n'])
  const present = new Set(listing.match(/(?<=^installed ).+/gm))
  return wanted.filter((name) => !present.has(name) && !present.has(renamed(name)))
}

function installArguments(missing) {
  const known = outputOf('apt-cache', ['show', ...missing.map(renamed)])
  const names = missing.map((name) => (known.includes(`Package: ${renamed(name)}\n`) ? renamed(name) : name))
  return ['install', '-y', '--no-install-recommends', ...names]
}

export const ensureSystemPackages = ({ forTests, forVm }) =>
  ensurePackages([...APP_PACKAGES, ...(forTests ? TEST_PACKAGES : []), ...(forVm ? VM_PACKAGES : [])])

export function ensurePackages(wanted) {
  if (!existsSync('/etc/debian_version')) return
  const missing = missingPackages(wanted)
  if (missing.length === 0) return

  if (process.getuid() !== 0) {
    const line = `sudo apt-get update && sudo apt-get ${installArguments(missing).join(' ')}`
    throw new SetupError(`Some system packages are missing. Run this, then try again:\n\n  ${line}\n`)
  }
  console.log(`Installing ${missing.join(', ')}`)
  run('apt-get', ['update', '-qq'])
  run('apt-get', ['-qq', ...installArguments(missing)], {
    env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' },
  })
}
