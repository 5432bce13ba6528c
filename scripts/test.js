// npm test [unit|integration|whole-machine|e2e] [the runner's own arguments]
import { runOnElectronsNode, runOrExit, withDisplay } from './runtime.js'

const [only, ...rest] = process.argv.slice(2)
const vitest = (project) =>
  runOnElectronsNode(['node_modules/vitest/vitest.mjs', 'run', '--project', project, ...rest])
const suites = {
  unit: () => vitest('unit'),
  integration: () => vitest('integration'),
  'whole-machine': () => vitest('whole-machine'),
  e2e: () =>
    runOrExit(withDisplay([process.execPath, 'node_modules/@playwright/test/cli.js', 'test', ...rest])),
}

if (only && !(only in suites)) {
  console.error(`Choose one of: ${Object.keys(suites).join(', ')}`)
  process.exit(2)
}
for (const [name, run] of Object.entries(suites)) {
  if (only && only !== name) continue
  if (name === 'unit' || process.platform === 'linux') run()
  else console.log(`The ${name} tests start Linux machines, so they are not run on ${process.platform}.`)
}
