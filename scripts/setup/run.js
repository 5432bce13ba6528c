import { spawnSync } from 'node:child_process'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'

export class SetupError extends Error {}

export const projectPath = (...parts) => join(fileURLToPath(new URL('../..', import.meta.url)), ...parts)

export function succeeds(program, args, options = {}) {
  return spawnSync(program, args, { cwd: projectPath(), stdio: 'inherit', ...options }).status === 0
}

export function run(program, args, options) {
  if (!succeeds(program, args, options)) throw new SetupError(`Failed: ${[program, ...args].join(' ')}`)
}

/** What a program prints, or undefined where it is not installed. */
export function outputOf(program, args) {
  return spawnSync(program, args, { encoding: 'utf8' }).stdout ?? undefined
}
