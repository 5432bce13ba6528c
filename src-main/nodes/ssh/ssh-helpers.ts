// The system's ssh runs programs to ask questions and to reach a server. These lead both back to Labyard.
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { writeFile } from 'node:fs/promises'
import { createServer, type Server, type Socket } from 'node:net'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import type { Dial } from './handshake'

const RELAY = `const socket = require('net').connect(process.argv[2])
const leave = () => process.exit()
if (process.argv[3] === undefined) process.stdin.on('end', leave).pipe(socket)
else socket.end(process.argv[3])
socket.on('error', leave).on('end', () => process.stdout.write('', leave)).pipe(process.stdout)
`

const isWindows = process.platform === 'win32'
const shellWord = (word: string) => (isWindows ? `"${word}"` : `'${word.replaceAll("'", `'\\''`)}'`)

interface Helper {
  /** Needs ELECTRON_RUN_AS_NODE. */
  command: string
  server: Server
}

async function helper(folder: string, name: string, onSocket: (socket: Socket) => void): Promise<Helper> {
  const address = isWindows ? `\\\\.\\pipe\\labyard-${randomUUID()}` : join(folder, name)
  const script = join(folder, 'relay.cjs')
  await writeFile(script, RELAY)
  const server = createServer({ allowHalfOpen: true }, (socket) => onSocket(socket.on('error', () => {})))
  await once(server.listen(address), 'listening')
  return { command: [process.execPath, script, address].map(shellWord).join(' '), server }
}

/** A ProxyCommand whose other end is a stream from `dial`. */
export function relayHelper(
  folder: string,
  dial: Dial,
  onFailure: (error: unknown) => void,
): Promise<Helper> {
  return helper(folder, 'relay', (socket) => {
    const fail = (error: unknown) => {
      onFailure(error)
      socket.destroy()
    }
    dial().then((stream) => {
      if (socket.destroyed) return void stream.destroy()
      stream.on('error', fail).on('close', () => socket.end())
      socket.on('end', () => socket.destroy()).on('close', () => stream.destroy())
      socket.pipe(stream).pipe(socket)
    }, fail)
  })
}

/** A program for SSH_ASKPASS. Answers cross a private socket, and are never in a file, an argument or a variable. */
export async function askpassHelper(
  folder: string,
  answer: (prompt: string) => Promise<string | undefined>,
): Promise<Helper> {
  const { command, server } = await helper(folder, 'ask', (socket) => {
    void text(socket.iterator({ destroyOnReturn: false }))
      .then(answer)
      .then(
        (reply) => (reply === undefined ? socket.destroy() : socket.end(`${reply}\n`)),
        () => socket.destroy(),
      )
  })
  const program = join(folder, 'askpass')
  // With that variable ssh wants a yes or no, or only shows a note, such as to touch a security key.
  const script = `#!/bin/sh\n[ -z "$SSH_ASKPASS_PROMPT" ] || exit 1\nexec ${command} "$1"\n`
  await writeFile(program, script, { mode: 0o700 })
  return { command: program, server }
}
