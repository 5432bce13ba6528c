// The schedulers that `npm run bench` runs beside Labyard. It goes on without one that cannot be had.
import { existsSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { run, SetupError } from './run.js'
import { ensurePackages } from './system.js'

const SLURM_PACKAGES = ['slurmctld', 'slurmd', 'slurm-client', 'munge', 'iproute2']
const PUEUE = join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'labyard', 'pueue')

export const PEER_PROGRAMS = join(PUEUE, 'bin')

function ensureSlurm() {
  if (process.getuid() !== 0) throw new SetupError('Its test cluster needs root.')
  ensurePackages(SLURM_PACKAGES)
}

function ensurePueue() {
  if (!existsSync(join(PEER_PROGRAMS, 'pueued')))
    run('micromamba', ['create', '-q', '-y', '-p', PUEUE, '-c', 'conda-forge', 'pueue'])
}

export function ensurePeers() {
  for (const [name, ensure] of Object.entries({ Slurm: ensureSlurm, pueue: ensurePueue })) {
    try {
      ensure()
    } catch (error) {
      if (!(error instanceof SetupError)) throw error
      console.error(`${name} was not installed. ${error.message}`)
    }
  }
}
