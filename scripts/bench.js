// npm run bench [the names of some parts]
import { runOnElectronsNode, withDisplay } from './runtime.js'

const load = `import('vite').then((vite) => vite.runnerImport('./test/bench/index.ts'))`
runOnElectronsNode(['--eval', load, '--', ...process.argv.slice(2)], withDisplay)
