import { createHash } from 'node:crypto'
import { chmodSync, existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { projectPath, run } from './run.js'

function filesUnder(path) {
  if (!statSync(path).isDirectory()) return [path]
  return readdirSync(path).flatMap((name) => filesUnder(join(path, name)))
}

/** Does `work` unless `stamp` shows that it was done for these very inputs. */
function whenChanged(inputs, stamp, work) {
  const hash = createHash('sha256')
  for (const file of inputs.flatMap((input) => filesUnder(projectPath(input)))) {
    hash.update(file).update(readFileSync(file))
  }
  const digest = hash.digest('hex')
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === digest) return
  work()
  writeFileSync(stamp, digest)
}

export function ensureNpmPackages() {
  whenChanged(['package-lock.json'], projectPath('node_modules', '.labyard-installed'), () => {
    console.log('Installing npm packages')
    // On Windows npm is a batch file, which only a shell can start.
    run('npm', ['ci', '--include=dev', '--loglevel=error'], { shell: process.platform === 'win32' })
  })
}

export function ensureBuild() {
  const inputs = ['src-main', 'src-renderer', 'resources', 'electron.vite.config.ts', 'package-lock.json']
  whenChanged(inputs, projectPath('out', '.built'), () => {
    console.log('Building Labyard')
    run(process.execPath, ['node_modules/electron-vite/bin/electron-vite.js', 'build', '--logLevel', 'warn'])
    chmodSync(projectPath('out', 'main', 'labyard.cjs'), 0o755)
  })
}
