import { spawnSync } from 'node:child_process'
import electron from 'electron'

/** Ends this process if the program fails. */
export function runOrExit([program, ...args], env = {}) {
  const { status, error } = spawnSync(program, args, { stdio: 'inherit', env: { ...process.env, ...env } })
  if (error) console.error(`${program}: ${error.message}`)
  if (status !== 0) process.exit(status ?? 1)
}

export const withDisplay = (command) =>
  process.env.DISPLAY ? command : ['xvfb-run', '-a', '-s', '-screen 0 1600x1000x24', ...command]

/** Electron's own Node.js is the one that ships, and better-sqlite3 needs a newer one than 20. */
export const runOnElectronsNode = (args, wrap = (command) => command) =>
  runOrExit(wrap([electron, ...args]), { ELECTRON_RUN_AS_NODE: '1' })
