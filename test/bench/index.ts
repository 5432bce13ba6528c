import { availableParallelism, cpus } from 'node:os'
import { TestLab } from '../lab/lab'
import { agent } from './agent'
import { backups } from './backups'
import { features } from './features'
import { files } from './files'
import { history } from './history'
import { burst, jobs } from './jobs'
import { labWeek } from './lab-week'
import { logs } from './logs'
import { printHeader } from './measure'
import { onboarding } from './onboarding'
import { packing } from './packing'
import { queues } from './queues'
import { replay } from './replay'
import { month, rest } from './rest'
import { scheduler } from './scheduler'
import { station } from './station'
import { sweeps } from './sweeps'
import { wake } from './wake'
import { window } from './window'

const parts = {
  jobs,
  burst,
  features,
  onboarding,
  wake,
  files,
  sweeps,
  logs,
  agent,
  scheduler,
  packing,
  queues,
  'lab-week': labWeek,
  replay,
  history,
  backups,
  window,
  rest,
  month,
  station,
}
const chosen = process.argv.slice(2)

console.log(`${availableParallelism()} cores of ${cpus()[0].model}, Electron ${process.versions.electron}\n`)
printHeader()
for (const [name, run] of Object.entries(parts)) {
  if (chosen.length > 0 && !chosen.includes(name)) continue
  const lab = new TestLab()
  try {
    await run(lab)
  } finally {
    await lab.close()
  }
}
