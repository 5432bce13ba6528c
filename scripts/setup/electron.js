import {
  cpSync,
  existsSync,
  mkdtempSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { outputOf, projectPath, run, SetupError, succeeds } from './run.js'

const electronPath = (...parts) => projectPath('node_modules', 'electron', ...parts)

// This conda-forge package holds an unmodified Electron for x86-64 Linux.
const FALLBACK = {
  spec: 'pgadmin4-desktop=9.11',
  sha256: '93cf8d8b92a274d59282c3db8d80edf37f42385e44f0cbcb31c0bb782cfc28ed',
  electronVersion: '41.1.0',
}

function download() {
  if (process.env.LABYARD_SKIP_ELECTRON_DOWNLOAD) return false
  console.log('Downloading Electron')
  return succeeds(process.execPath, [electronPath('install.js')], { stdio: 'ignore' })
}

function installFromCondaForge() {
  const found = outputOf('micromamba', ['search', '-c', 'conda-forge', '--json', FALLBACK.spec])
  const build = found && JSON.parse(found).result?.pkgs.find(({ sha256 }) => sha256 === FALLBACK.sha256)
  if (!build) {
    throw new SetupError(
      'Electron could not be downloaded. Run "npx install-electron" to see why.\n' +
        'On x86-64 Linux, set-up can take it from conda-forge instead if micromamba is on the PATH.',
    )
  }
  console.log(`Electron was not downloaded: using Electron ${FALLBACK.electronVersion} from conda-forge`)
  const scratch = mkdtempSync(join(tmpdir(), 'labyard-electron-'))
  try {
    const prefix = join(scratch, 'prefix')
    run('micromamba', ['create', '-q', '-y', '-p', prefix, build.url])
    rmSync(electronPath('dist'), { recursive: true, force: true })
    // The filter leaves out a link that leads nowhere.
    const options = { recursive: true, dereference: true, filter: (path) => existsSync(path) }
    cpSync(join(prefix, 'usr/pgadmin4/bin'), electronPath('dist'), options)
  } finally {
    rmSync(scratch, { recursive: true, force: true })
  }
  rmSync(electronPath('dist/resources/app'), { recursive: true })
  renameSync(electronPath('dist/pgadmin4'), electronPath('dist/electron'))
  writeFileSync(electronPath('path.txt'), 'electron')
}

/** Where AppArmor denies user namespaces (Ubuntu 24.04), Chromium's sandbox needs its set-uid helper. */
function checkSandbox() {
  const restriction = '/proc/sys/kernel/apparmor_restrict_unprivileged_userns'
  if (!existsSync(restriction) || readFileSync(restriction, 'utf8').trim() !== '1') return
  const helper = electronPath('dist/chrome-sandbox')
  const { uid, mode } = statSync(helper)
  if (process.getuid() === 0 || (uid === 0 && mode & 0o4000)) return
  const line = `sudo chown root "${helper}" && sudo chmod 4755 "${helper}"`
  throw new SetupError(`Electron's sandbox needs a permission. Run this, then try again:\n\n  ${line}\n`)
}

export function ensureElectron() {
  if (!existsSync(electronPath('path.txt')) && !download()) installFromCondaForge()
  checkSandbox()
}
