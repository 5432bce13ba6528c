import { connect, type Socket } from 'node:net'

/** Sends the writes of one turn together. ssh2 makes three for each packet, and each would be a TCP segment of its own. */
export function gatheringSocket(host: string, port: number): Socket {
  const socket = connect({ host, port, noDelay: true })
  const write = socket.write.bind(socket)
  socket.write = (chunk: Uint8Array | string) => {
    if (socket.writableCorked === 0) {
      socket.cork()
      process.nextTick(() => socket.uncork())
    }
    return write(chunk)
  }
  return socket
}
