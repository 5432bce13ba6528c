// npm run bench [the names of some parts]
import { delimiter } from 'node:path'
import { build } from 'vite'
import { runOnElectronsNode, withDisplay } from './runtime.js'
import { PEER_PROGRAMS } from './setup/peers.js'

// Bundled as the app is, because a module loader's indirection would be timed with the scheduler.
await build({
  configFile: false,
  logLevel: 'warn',
  build: { ssr: 'test/bench/index.ts', outDir: 'out/bench' },
})
process.env.PATH += delimiter + PEER_PROGRAMS
runOnElectronsNode(['out/bench/index.js', ...process.argv.slice(2)], withDisplay)
