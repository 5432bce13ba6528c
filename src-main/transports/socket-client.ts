import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { connect, type Socket } from 'node:net'
import { clientOver, type Client } from '../contract/api'
import { Refusal, type Problem } from '../model/notices'
import { endpointFile, membersAddress } from './data-folder'
import { firstLine } from './first-line'
import { transportOver } from './stream-rpc'

export async function socketTo(folder: string, addressFrom = (address: string) => address): Promise<Socket> {
  try {
    const socket = connect({ path: addressFrom(readFileSync(endpointFile(folder), 'utf8')) })
    await once(socket, 'connect')
    return socket
  } catch {
    throw new Refusal('noController', { folder })
  }
}

/** Resolves once the controller has fixed who is calling, so nothing that is sent afterwards can change it. */
export async function socketAs(fingerprint: string, folder: string): Promise<Socket> {
  const socket = await socketTo(folder, membersAddress)
  socket.on('error', () => {}).write(`${fingerprint}\n`)
  const refusal = await firstLine(socket)
  if (refusal === '') return socket
  socket.destroy()
  throw refusal ? Refusal.of(JSON.parse(refusal) as Problem) : new Refusal('controllerGone', {})
}

export type Connection = Client & { close(): void }

export const connectionOver = (socket: Socket): Connection => ({
  ...clientOver(transportOver(socket)),
  close: () => socket.destroy(),
})

export const connectTo = (folder: string): Promise<Connection> => socketTo(folder).then(connectionOver)
