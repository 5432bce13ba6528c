import { spawn, type ChildProcessWithoutNullStreams, type StdioOptions } from 'node:child_process'
import { closeSync, openSync, readdirSync } from 'node:fs'
import { homedir } from 'node:os'
import type { Link, Shell } from './agent/shell'

/** About what sshd would pass on, so a job sees the same here as on any node, and none of Labyard's own settings. */
const INHERITED = /^(HOME|USER|LOGNAME|SHELL|PATH|LANG|LC_\w+|TZ|XDG_RUNTIME_DIR)$/

/** Chromium lets children inherit its sockets and files. Node.js cannot close them there, but can replace them. */
function withoutOwnFiles<T>(start: (stdio: StdioOptions) => T): T {
  const nothing = openSync('/dev/null', 'r')
  try {
    const highest = Math.max(...readdirSync('/proc/self/fd').map(Number))
    return start(['pipe', 'pipe', 'pipe', ...Array<number>(highest - 2).fill(nothing)])
  } finally {
    closeSync(nothing)
  }
}

function openShell(): Promise<Shell> {
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => INHERITED.test(name)))
  const child = withoutOwnFiles((stdio) =>
    spawn('sh', { cwd: homedir(), env, detached: true, stdio }),
  ) as ChildProcessWithoutNullStreams
  // Writing to a shell that has just died fails, and its exit says so already.
  child.stdin.on('error', () => {})
  return Promise.resolve({
    input: child.stdin,
    output: child.stdout,
    errors: child.stderr,
    onClose(listener) {
      child.on('error', (error) => listener(error.message)).on('exit', () => listener('the agent exited'))
    },
    close: () => child.stdin.end(),
  })
}

export const localLink: Link = { openShell, close: () => {} }
