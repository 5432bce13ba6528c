import type { ChildProcessWithoutNullStreams } from 'node:child_process'
import { connect } from 'node:net'
import { Duplex, type Readable, type Writable } from 'node:stream'
import type { Endpoint } from '../../model/login'

/** Sends the writes of one turn together. ssh2 makes three for each packet, and each would travel on its own. */
function gathering(stream: Duplex): Duplex {
  const write = stream.write.bind(stream)
  stream.write = (chunk: Uint8Array | string) => {
    if (stream.writableCorked === 0) {
      stream.cork()
      process.nextTick(() => stream.uncork())
    }
    return write(chunk)
  }
  // It may fail before its user listens, who then finds it closed.
  return stream.on('error', () => {})
}

export const socketTo = ({ host, port }: Endpoint): Duplex =>
  gathering(connect({ host, port, noDelay: true }))

/** Closes at once when destroyed. A channel or a process would wait for a peer that may have vanished. */
export function streamOver(output: Readable, input: Writable, end: () => void): Duplex {
  const stream = new Duplex({
    read: () => output.resume(),
    writev: (chunks, done) =>
      input.write(Buffer.concat(chunks.map(({ chunk }) => chunk as Buffer)), () => done()),
    destroy(error, done) {
      end()
      output.resume()
      done(error)
    },
  })
  output.on('data', (chunk: Buffer) => stream.destroyed || stream.push(chunk) || output.pause())
  input.on('error', () => {})
  return gathering(stream)
}

/** Resolves to the end of what a process has complained of, once it is over. */
export function complaintOf(child: ChildProcessWithoutNullStreams): Promise<string> {
  let complaint = ''
  child.stdin.on('error', () => {})
  child.stderr.on('data', (chunk: Buffer) => (complaint = (complaint + chunk.toString()).slice(-4000)))
  return new Promise((resolve) => {
    child.on('error', (error) => resolve(error.message)).on('close', () => resolve(complaint.trim()))
    // A process that it left behind can hold its pipes open.
    child.on('exit', () => setTimeout(() => resolve(complaint.trim()), 1000).unref())
  })
}

/** For a process that was started `detached`, and so leads a group of its own. */
export function endGroup(child: ChildProcessWithoutNullStreams): void {
  child.stdin.destroy()
  if (child.pid === undefined || child.exitCode !== null || child.signalCode !== null) return
  if (process.platform === 'win32') child.kill()
  else {
    try {
      process.kill(-child.pid)
    } catch {
      // It has ended meanwhile.
    }
  }
}

export function streamOverProcess(
  child: ChildProcessWithoutNullStreams,
  failure: (complaint: string) => Error,
): Duplex {
  const stream = streamOver(child.stdout, child.stdin, () => endGroup(child))
  void complaintOf(child).then((complaint) => stream.destroyed || stream.destroy(failure(complaint)))
  return stream
}

/** Without a terminal, a program cannot wait at a prompt that nobody sees. */
export const OUT_OF_SIGHT = { detached: process.platform !== 'win32', windowsHide: true }
