import { once } from 'node:events'
import { connect, createServer } from 'node:net'
import { Transform } from 'node:stream'

function delayed(milliseconds) {
  const later = (work) => setTimeout(work, milliseconds)
  return new Transform({
    transform(chunk, _, done) {
      later(() => this.push(chunk))
      done()
    },
    flush: later,
  })
}

/** A loopback relay to a machine, which a test can break while the machine works on. It adds `delayMs` to a round trip. */
export async function cableTo(machine, delayMs) {
  const sockets = new Set()
  let state = 'pluggedIn'
  const server = createServer({ noDelay: true }, (near) => {
    if (state === 'unplugged') return near.resetAndDestroy()
    sockets.add(near.on('error', () => {}))
    if (state === 'silent') return
    const far = connect({ port: machine.port, host: '127.0.0.1', noDelay: true })
    sockets.add(far.on('error', () => {}))
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      from.on('close', () => from.isMute || to.destroy())
      ;(delayMs ? from.pipe(delayed(delayMs / 2)) : from).pipe(to)
    }
  }).listen(0, '127.0.0.1')
  await once(server, 'listening')

  const unplug = () => {
    state = 'unplugged'
    for (const socket of sockets) socket.destroy()
    sockets.clear()
  }
  return {
    target: `lab@127.0.0.1:${server.address().port}`,
    unplug,
    /** Nothing more passes on the connections of now, and neither end is told. */
    silence() {
      state = 'silent'
      for (const socket of sockets) Object.assign(socket, { isMute: true }).unpipe()
    },
    plugIn: () => (state = 'pluggedIn'),
    close() {
      unplug()
      server.close()
    },
  }
}
