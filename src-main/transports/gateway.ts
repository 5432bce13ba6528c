// How a client on another computer reaches the contract: through an SSH channel to the gate, which joins it to the socket.
import type { Duplex, Readable } from 'node:stream'
import { Refusal, type Problem } from '../model/notices'
import type { Shell } from '../nodes/agent/shell'

const WORD = { gate: 'labyard-gate', client: 'labyard-client' }
/** Of a login's greeting. */
const MOST_SKIPPED = 1024 ** 2

/** Resolves to what follows `word` on its line, or to the last words before the end. Neither side says more until answered. */
function lineAfter(word: string, stream: Readable): Promise<{ rest: string } | { last: string }> {
  const pattern = new RegExp(`(?:^|\\n)${word}(.*)\\n`)
  let text = ''
  return new Promise((resolve) => {
    const onEnd = () => resolve({ last: text.trim().split('\n').at(-1)?.slice(0, 300) ?? '' })
    const onData = (chunk: Buffer) => {
      const found = pattern.exec((text += chunk.toString()))
      if (!found && text.length < MOST_SKIPPED) return
      stream.pause().off('data', onData)
      if (!found) return onEnd()
      stream.unshift(Buffer.from(text.slice(found.index + found[0].length)))
      resolve({ rest: found[1] ?? '' })
    }
    stream.on('data', onData).once('end', onEnd).once('close', onEnd)
  })
}

/** The gate's side, on its own standard input and output. Resolves when either end has gone. */
export async function passThrough(socket: Duplex | Problem): Promise<void> {
  const { stdin, stdout } = process
  if ('code' in socket) return void stdout.write(`\n${WORD.gate}${JSON.stringify(socket)}\n`)
  const closed = new Promise((resolve) => socket.on('error', () => {}).on('close', resolve))
  stdout.write(`\n${WORD.gate}\n`)
  if ('rest' in (await lineAfter(WORD.client, stdin))) stdin.pipe(socket).pipe(stdout)
  else socket.destroy()
  await closed
  stdin.destroy()
}

/**
 * The client's side. `opening` is for the shell that the admin gets. A member's forced command is the gate
 * already, and overlooks it.
 */
export async function enterGate(shell: Shell, opening: string, host: string): Promise<void> {
  let complaint = ''
  shell.errors.on('data', (chunk: Buffer) => (complaint = chunk.toString().trim().slice(-300)))
  shell.input.write(`${opening}\n`)
  const answer = await lineAfter(WORD.gate, shell.output)
  if ('last' in answer) throw new Refusal('notALab', { host, output: answer.last || complaint })
  if (answer.rest) throw Refusal.of(JSON.parse(answer.rest) as Problem)
  shell.input.write(`${WORD.client}\n`)
}
