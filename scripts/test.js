// npm test [unit|integration|e2e] [the runner's own arguments]
import { runOnElectronsNode, runOrExit } from './runtime.js'

const [only, ...rest] = process.argv.slice(2)

function runWindowTests() {
  const playwright = ['node_modules/@playwright/test/cli.js', 'test', ...rest]
  if (process.env.DISPLAY) runOrExit(process.execPath, playwright)
  else runOrExit('xvfb-run', ['-a', '-s', '-screen 0 1600x1000x24', process.execPath, ...playwright])
}

const vitest = (project) =>
  runOnElectronsNode(['node_modules/vitest/vitest.mjs', 'run', '--project', project, ...rest])
const suites = { unit: () => vitest('unit'), integration: () => vitest('integration'), e2e: runWindowTests }

if (only && !(only in suites)) {
  console.error(`Choose one of: ${Object.keys(suites).join(', ')}`)
  process.exit(2)
}
for (const [name, run] of Object.entries(suites)) {
  if (only && only !== name) continue
  if (name === 'unit' || process.platform === 'linux') run()
  else console.log(`The ${name} tests start Linux machines, so they are not run on ${process.platform}.`)
}
