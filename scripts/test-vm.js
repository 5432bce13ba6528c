// npm run test:vm [vitest's own arguments]
import { runOnElectronsNode } from './runtime.js'

runOnElectronsNode(['node_modules/vitest/vitest.mjs', 'run', '--project', 'vm', ...process.argv.slice(2)])
