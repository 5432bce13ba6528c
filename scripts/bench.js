// npm run bench [the names of some parts]
import { build } from 'vite'
import { runOnElectronsNode, withDisplay } from './runtime.js'

// Bundled as the app is, because a module loader's indirection would be timed with the scheduler.
await build({
  configFile: false,
  logLevel: 'warn',
  build: { ssr: 'test/bench/index.ts', outDir: 'out/bench' },
})
runOnElectronsNode(['out/bench/index.js', ...process.argv.slice(2)], withDisplay)
