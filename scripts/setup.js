// Runs before anything is installed, so it uses only what Node.js ships.
import { ensureBuild, ensureNpmPackages } from './setup/project.js'
import { ensureElectron } from './setup/electron.js'
import { ensurePeers } from './setup/peers.js'
import { SetupError } from './setup/run.js'
import { ensureSystemPackages } from './setup/system.js'

try {
  ensureSystemPackages({ forTests: process.argv.includes('--tests'), forVm: process.argv.includes('--vm') })
  if (process.argv.includes('--bench')) ensurePeers()
  ensureNpmPackages()
  ensureElectron()
  ensureBuild()
} catch (error) {
  if (!(error instanceof SetupError)) throw error
  console.error(error.message)
  process.exitCode = 1
}
