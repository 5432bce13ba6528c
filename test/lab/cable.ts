import { once } from 'node:events'
import { connect, createServer } from 'node:net'

/** A loopback relay to a machine, which a test can unplug while the machine works on. */
export async function cableTo(machine) {
  const sockets = new Set()
  let pluggedIn = true
  const server = createServer({ noDelay: true }, (near) => {
    if (!pluggedIn) return near.resetAndDestroy()
    const far = connect({ port: machine.port, host: '127.0.0.1', noDelay: true })
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      sockets.add(from)
      from
        .on('error', () => {})
        .on('close', () => to.destroy())
        .pipe(to)
    }
  }).listen(0, '127.0.0.1')
  await once(server, 'listening')

  const unplug = () => {
    pluggedIn = false
    for (const socket of sockets) socket.destroy()
  }
  return {
    target: `lab@127.0.0.1:${server.address().port}`,
    unplug,
    plugIn: () => (pluggedIn = true),
    close() {
      unplug()
      server.close()
    },
  }
}
